package dev.crossfade.roll.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.Step.Action;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Orders the restarts as Hadoop's manual does, or in reverse for a downgrade. */
public final class Planner {
  public static final String CANARY = "canary";
  private static final String RECOVER = "recover";
  private static final HadoopVersion FIRST_WITH_ROUTERS = HadoopVersion.of("2.9");

  private final Goal goal;
  private final String version;
  private final Inventory cluster;
  private final List<RollMember> wanted;
  private final List<String> notes;
  private final List<Step> steps = new ArrayList<>();

  /**
   * Leaves out the daemons that are on the wanted line already.
   *
   * @param version the release to reach, or nothing
   */
  public Planner(Goal goal, String version, Inventory cluster, Set<Role> roles) {
    this.goal = goal;
    this.version = version;
    this.cluster = cluster;
    int line =
        goal == Goal.UPGRADE || goal == Goal.DOWNGRADE ? HadoopVersion.of(version).line() : -1;
    this.wanted =
        cluster.members.stream()
            .filter(member -> roles.contains(member.role) && member.line() != line)
            .filter(member -> !(cluster.isOptional(member) && member.version.isEmpty()))
            .collect(toCollection(ArrayList::new));
    this.notes = new ArrayList<>(cluster.notes);
  }

  /** Throws if the cluster has a shape that no order of restarts can take there. */
  public RollPlan plan(int batchSize, List<Service> services) {
    leaveOutRouters();
    TopologyCheck.require(goal, version, cluster, wanted);
    if (goal == Goal.DOWNGRADE) {
      planDownward(batchSize, services);
    } else {
      planUpward(batchSize, services);
    }
    return new RollPlan(
        goal,
        version,
        !cluster.committed && goal != Goal.COMMIT,
        cluster.missingBlocks,
        cluster.dead,
        cluster.unreachable.keySet().stream()
            .filter(member -> !cluster.members.contains(member))
            .collect(toList()),
        !cluster.gaps.isEmpty(),
        notes,
        steps);
  }

  /** They store nothing that a commit changes, and can serve NameNodes of any release. */
  private void leaveOutRouters() {
    if (goal == Goal.COMMIT) {
      wanted.removeAll(all(Role.ROUTER));
    } else if (goal == Goal.DOWNGRADE
        && HadoopVersion.of(version).compareTo(FIRST_WITH_ROUTERS) < 0
        && wanted.removeAll(all(Role.ROUTER))) {
      notes.add("The Routers stay as they are, because Hadoop " + version + " has none.");
    }
  }

  private void planUpward(int batchSize, List<Service> services) {
    boolean changesHdfs = goal != Goal.RESTART && !all(Role.NAME_NODE).isEmpty();
    // It would fetch images from a NameNode of the other line.
    for (RollMember secondary :
        changesHdfs ? all(Role.SECONDARY_NAME_NODE) : Collections.<RollMember>emptyList()) {
      add("prepare", Action.STOP, Collections.singletonList(secondary));
    }
    if (changesHdfs) {
      add("prepare", Action.PREPARE, Collections.emptyList());
    }
    masterPhases(member -> true).forEach(this::addPhase);
    addWorkers(batchSize);
    if (changesHdfs && goal == Goal.COMMIT) {
      add("finalize", Action.FINALIZE, Collections.emptyList());
    }
    services.forEach(this::addService);
  }

  private void planDownward(int batchSize, List<Service> services) {
    // Hadoop 2's ZKFC would make an Observer a standby.
    List<RollMember> retired = all(Role.FAILOVER_CONTROLLER);
    retired.removeIf(controller -> !cluster.isOptional(controller));
    wanted.removeAll(retired);
    // Nothing else can be checked while a master is down.
    Predicate<RollMember> isDown =
        member -> member.version.isEmpty() && member.role != Role.SECONDARY_NAME_NODE;
    masterPhases(isDown)
        .values()
        .forEach(down -> down.forEach(members -> add(RECOVER, Action.RESTART, members)));
    if (!cluster.gaps.isEmpty()) {
      return;
    }
    retired.forEach(
        controller -> add("prepare", Action.STOP, Collections.singletonList(controller)));
    reversed(services).forEach(this::addService);
    addWorkers(batchSize);
    Map<String, List<List<RollMember>>> phases = masterPhases(isDown.negate());
    for (String phase : reversed(phases.keySet())) {
      addPhase(phase, requireNonNull(phases.get(phase)));
    }
  }

  private Map<String, List<List<RollMember>>> masterPhases(Predicate<RollMember> chosen) {
    Map<String, List<List<RollMember>>> phases = new LinkedHashMap<>();
    phases.put("JournalNodes", singly(Role.JOURNAL_NODE, chosen));
    List<List<RollMember>> nameNodes = singly(Role.NAME_NODE, chosen);
    for (RollMember controller : all(Role.FAILOVER_CONTROLLER)) {
      if (chosen.test(controller)) {
        joinItsNameNode(controller, nameNodes);
      }
    }
    nameNodes.addAll(singly(Role.SECONDARY_NAME_NODE, chosen));
    phases.put("NameNodes", nameNodes);
    phases.put("Routers", singly(Role.ROUTER, chosen));
    phases.put("ResourceManagers", singly(Role.RESOURCE_MANAGER, chosen));
    phases.put("history server", singly(Role.HISTORY_SERVER, chosen));
    return phases;
  }

  /** A ZKFC has its NameNode's id. */
  private static void joinItsNameNode(RollMember controller, List<List<RollMember>> nameNodes) {
    for (List<RollMember> step : nameNodes) {
      if (step.get(0).id.equals(controller.id)) {
        step.add(controller);
        return;
      }
    }
    nameNodes.add(new ArrayList<>(Collections.singletonList(controller)));
  }

  /** In each nameservice the Observers come first, and the active one last, for one failover. */
  private List<List<RollMember>> singly(Role role, Predicate<RollMember> chosen) {
    List<List<RollMember>> batches = new ArrayList<>();
    all(role).stream()
        .filter(chosen)
        .sorted(
            Comparator.comparing((RollMember member) -> member.group)
                .thenComparing(member -> !member.version.isEmpty())
                .thenComparing(member -> !member.observer)
                .thenComparing(cluster.active::contains))
        .forEach(member -> batches.add(new ArrayList<>(Collections.singletonList(member))));
    return batches;
  }

  /** Those that an earlier roll may have left down come back before any other goes. */
  private void addWorkers(int batchSize) {
    Map<Boolean, List<RollMember>> byBeingUnsure =
        wanted.stream()
            .filter(member -> member.role.isWorker())
            .collect(partitioningBy(member -> member.version.isEmpty()));
    Batches unsure =
        new Batches(requireNonNull(byBeingUnsure.get(true)), cluster.members, batchSize);
    addPhase(
        RECOVER, Stream.concat(unsure.canaries.stream(), unsure.others.stream()).collect(toList()));
    Batches batches =
        new Batches(requireNonNull(byBeingUnsure.get(false)), cluster.members, batchSize);
    addPhase(CANARY, batches.canaries);
    addPhase("workers", batches.others);
  }

  private void addService(Service service) {
    List<List<RollMember>> batches = new ArrayList<>();
    for (int i = 0; i < service.hosts.size(); i++) {
      if (i % service.batch == 0) {
        batches.add(new ArrayList<>());
      }
      batches
          .get(i / service.batch)
          .add(RollMember.at(Role.SERVICE, service.name, service.hosts.get(i)));
    }
    addPhase(service.name, batches);
  }

  private void addPhase(String phase, List<List<RollMember>> batches) {
    batches.forEach(members -> add(phase, Action.RESTART, members));
    if (!batches.isEmpty()) {
      add(phase, Action.CHECK, Collections.emptyList());
    }
  }

  private void add(String phase, Action action, List<RollMember> members) {
    steps.add(new Step(steps.size() + 1, phase, action, members));
  }

  private List<RollMember> all(Role role) {
    return wanted.stream()
        .filter(member -> member.role == role)
        .collect(toCollection(ArrayList::new));
  }

  private static <T> List<T> reversed(Collection<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.reverse(copy);
    return copy;
  }
}
