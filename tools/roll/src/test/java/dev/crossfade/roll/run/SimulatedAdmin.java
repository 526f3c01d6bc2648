package dev.crossfade.roll.run;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.ContainerCheck.Outcome;
import dev.crossfade.roll.run.SimulatedProcess.Flaw;
import dev.crossfade.roll.run.SimulatedProcess.SafeMode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** What a roll is told of a simulated cluster: late, through a network, and at times not at all. */
class SimulatedAdmin extends SimulatedCommands implements ClusterAdmin {
  static final String COPY = "a copy";
  private static final long TIMEOUT_MILLIS = 15_000;

  final Map<RollMember, String> downgradeObstacles = new HashMap<>();
  final List<FinishedApplication> applications = new ArrayList<>();

  /** Its one replica is on {@code w1}, unless the roll has had it copied. */
  final List<SimulatedProcess> singleBlock = new ArrayList<>();

  /** What the tool's host gets in place of a daemon's own answer, if anything. */
  Function<RollMember, Optional<Liveness>> network = member -> Optional.empty();

  /** Whether the next call times out. One that changes something may have done so first. */
  BooleanSupplier timesOut = () -> false;

  /** Called when the obstacles to a stop have been found, and the roll has not heard of them. */
  Runnable whileAnswering = () -> {};

  /** How long masters take to learn that a daemon has come or gone. */
  long staleMillis;

  String checkpointFailure = "";
  String shutdownRefusal = "";
  long missingBlocks;
  double freePercent = 50;
  boolean hasTicket = true;
  boolean hasRoomForContainers = true;
  private boolean isPrepared;

  SimulatedAdmin(boolean hasPairs, int workers, int racks) {
    super(hasPairs, workers, racks);
    singleBlock.add(at("w1:50010"));
    blocks.add(singleBlock);
  }

  private void call() throws IOException {
    Reasons.require(hasTicket, "GSS initiate failed");
    if (timesOut.getAsBoolean()) {
      sleep(TIMEOUT_MILLIS);
      throw new IOException("timed out");
    }
  }

  private boolean answers(SimulatedProcess process) {
    return network.apply(process.member).isEmpty() && !process.has(Flaw.FORBIDS);
  }

  /** As its master, or its own cached beans, have it. */
  private boolean seemsToServe(SimulatedProcess process) {
    return process.runs()
        ? serves(process)
        : millis() - process.lostAt < staleMillis
            && (!process.wasStopped || process.member.role.isWorker());
  }

  private boolean isSeenServing(SimulatedProcess process) {
    return seemsToServe(process) && answers(process);
  }

  private SimulatedProcess active(Role role) throws IOException {
    call();
    for (SimulatedProcess master : all(role)) {
      if (master.active && answers(master)) {
        return master;
      }
    }
    throw new IOException("no " + role + " is active");
  }

  @Override
  public Collection<RollMember> masters() {
    return masters;
  }

  @Override
  public void renewLogin() throws IOException {
    Reasons.require(hasTicket, "its ticket has expired");
  }

  @Override
  public Map<RollMember, Liveness> probe(Collection<RollMember> members) {
    Map<RollMember, Liveness> answers = new LinkedHashMap<>();
    for (RollMember member : members) {
      SimulatedProcess process = processes.get(member);
      boolean open = process.runs() && millis() >= process.opensAt;
      answers.put(member, network.apply(member).orElse(open ? Liveness.UP : Liveness.DOWN));
    }
    return answers;
  }

  @Override
  public Set<RollMember> heardByMasters(Collection<RollMember> members) throws IOException {
    health();
    return members.stream()
        .filter(member -> member.role.isWorker() && seemsToServe(processes.get(member)))
        .collect(toSet());
  }

  @Override
  public Map<RollMember, String> unhealthy(Map<RollMember, Target> members) throws IOException {
    call();
    if (members.keySet().stream().anyMatch(member -> member.role.isWorker())) {
      health();
    }
    Map<RollMember, String> problems = new HashMap<>();
    members.forEach(
        (member, target) -> {
          SimulatedProcess process = processes.get(member);
          if (process.has(Flaw.FORBIDS)) {
            problems.put(member, "/jmx answers with HTTP 403");
          } else if (!serves(process)
              || !answers(process)
              || millis() < process.servesAt + staleMillis) {
            problems.put(member, "it does not serve");
          } else if (!target.isMetBy(process.running)) {
            problems.put(member, "it runs Hadoop " + process.running);
          }
        });
    return problems;
  }

  @Override
  public Set<RollMember> forbidding(Collection<RollMember> members) {
    return members.stream()
        .filter(
            member -> processes.get(member).has(Flaw.FORBIDS) && network.apply(member).isEmpty())
        .collect(toSet());
  }

  @Override
  public String startupProgress(RollMember nameNode) throws IOException {
    call();
    SimulatedProcess process = processes.get(nameNode);
    Reasons.require(
        process.runs() && millis() >= process.opensAt && answers(process), "it does not answer");
    if (serves(process)) {
      return "";
    }
    return (isLoading(process) ? (millis() - process.opensAt) / 10_000 : 0) + " edits loaded";
  }

  @Override
  public ContainerCheck checkContainers() {
    return new ContainerCheck() {
      @Override
      public Map<RollMember, Result> poll(Collection<RollMember> nodes) throws IOException {
        active(Role.RESOURCE_MANAGER);
        return nodes.stream()
            .collect(toMap(node -> node, node -> runContainer(processes.get(node))));
      }

      @Override
      public void close() {}
    };
  }

  private ContainerCheck.Result runContainer(SimulatedProcess node) {
    if (!hasRoomForContainers) {
      return new ContainerCheck.Result(Outcome.NONE_YET, "it is full");
    } else if (!serves(node) || !answers(node)) {
      return new ContainerCheck.Result(Outcome.UNDECIDED, "it does not answer");
    } else if (node.has(Flaw.FAILS_CONTAINERS)) {
      return new ContainerCheck.Result(Outcome.FAILED, "a container has failed on it");
    }
    node.hasRunContainer = true;
    return new ContainerCheck.Result(Outcome.RAN, "");
  }

  @Override
  public Map<RollMember, String> logDirectories(Collection<RollMember> members) {
    return members.stream().collect(toMap(member -> member, member -> "/var/log/hadoop"));
  }

  @Override
  public Optional<RollMember> inManualSafeMode(RollMember nameNodeOrZkfc) throws IOException {
    SimulatedProcess own = pairedWith(processes.get(nameNodeOrZkfc), Role.NAME_NODE);
    SimulatedProcess active = active(Role.NAME_NODE);
    Reasons.require(network.apply(own.member).isEmpty(), "it does not answer");
    return List.of(active, own).stream()
        .filter(nameNode -> nameNode.safeMode != SafeMode.OFF && answers(nameNode))
        .map(nameNode -> nameNode.member)
        .findFirst();
  }

  @Override
  public Map<RollMember, String> downgradeObstacles(
      Collection<RollMember> members, String release) {
    return members.stream()
        .filter(downgradeObstacles::containsKey)
        .collect(toMap(member -> member, downgradeObstacles::get));
  }

  @Override
  public String versionOf(RollMember master) throws IOException {
    call();
    SimulatedProcess process = processes.get(master);
    Reasons.require(serves(process) && answers(process), "it does not answer");
    return process.running;
  }

  @Override
  public boolean hasActiveNameNode(String nameService) {
    return Reasons.attempt(() -> active(Role.NAME_NODE)).isEmpty();
  }

  @Override
  public Map<RollMember, String> obstacles(
      List<RollMember> members, Set<RollMember> down, Optional<UndoLog> undoLog)
      throws IOException {
    Map<RollMember, String> obstacles = new HashMap<>();
    Set<RollMember> gone = new HashSet<>(down);
    for (RollMember member : members) {
      Reasons.attempt(() -> requireSafeToStop(add(member), gone, undoLog))
          .ifPresentOrElse(why -> obstacles.put(member, why), () -> gone.add(member));
    }
    whileAnswering.run();
    return obstacles;
  }

  private void requireSafeToStop(
      SimulatedProcess process, Set<RollMember> gone, Optional<UndoLog> undoLog)
      throws IOException {
    switch (process.member.role) {
      case JOURNAL_NODE, RESOURCE_MANAGER -> {
        call();
        Reasons.require(
            peersOf(process).stream().allMatch(this::isSeenServing), "a peer does not serve");
      }
      case NAME_NODE, FAILOVER_CONTROLLER ->
          requireNotActive(pairedWith(process, Role.NAME_NODE), undoLog.isPresent());
      case DATA_NODE -> requireOtherReplicas(process, gone, undoLog);
      default -> {}
    }
  }

  private void requireNotActive(SimulatedProcess nameNode, boolean mayFailOver) throws IOException {
    if (hasPairs && active(Role.NAME_NODE) == nameNode) {
      SimulatedProcess other = peersOf(nameNode).get(0);
      Reasons.require(mayFailOver && canLead(other) && answers(other), "it is active");
      beforeEffect.run();
      if (nameNode.safeMode == SafeMode.OPERATOR && other.safeMode == SafeMode.OFF) {
        harm.add("failed over from the operator's safe mode on " + nameNode);
      }
      nameNode.active = false;
      other.active = true;
      call();
    }
  }

  private void requireOtherReplicas(
      SimulatedProcess node, Set<RollMember> gone, Optional<UndoLog> undoLog) throws IOException {
    active(Role.NAME_NODE);
    if (!seemsToServe(node) && probe(List.of(node.member)).get(node.member).isDown()) {
      return;
    }
    if (singleBlock.equals(List.of(node)) && undoLog.isPresent()) {
      undoLog.get().record(COPY, "1");
      beforeEffect.run();
      singleBlock.add(at("w0:50010"));
    }
    for (List<SimulatedProcess> holders : blocks) {
      Reasons.require(
          !holders.contains(node)
              || holders.stream()
                  .anyMatch(
                      other ->
                          other != node && seemsToServe(other) && !gone.contains(other.member)),
          "a block has no other live replica");
    }
  }

  /** A DataNode that is told of its restart ends by itself. */
  @Override
  public Map<RollMember, String> prepareForStop(Collection<RollMember> members) {
    Map<RollMember, String> refusals = new HashMap<>();
    for (RollMember member : members) {
      if (member.role == Role.DATA_NODE && !shutdownRefusal.isEmpty()) {
        refusals.put(member, shutdownRefusal);
      } else if (member.role == Role.DATA_NODE && network.apply(member).isEmpty()) {
        beforeEffect.run();
        stop(processes.get(member));
      }
    }
    return refusals;
  }

  @Override
  public void checkpoint(RollMember nameNode, UndoLog undoLog) throws IOException {
    SimulatedProcess process = processes.get(nameNode);
    if (!hasPairs || !process.active) {
      commandsRun.add("checkpoint " + nameNode);
      enterSafeMode(process, undoLog);
      sleep(restartMillis);
      Reasons.require(answers(process), "connection reset");
      Reasons.require(checkpointFailure.isEmpty(), checkpointFailure);
    }
  }

  private void enterSafeMode(SimulatedProcess nameNode, UndoLog undoLog) throws IOException {
    Reasons.require(serves(nameNode) && answers(nameNode), "it does not answer");
    Reasons.require(
        nameNode.safeMode == SafeMode.OFF, "it is in a safe mode that is not the roll's");
    undoLog.record(UndoLog.SAFE_MODE + nameNode.member.address, "off");
    nameNode.safeMode = SafeMode.ROLL;
    beforeEffect.run();
    call();
  }

  @Override
  public HdfsHealth health() throws IOException {
    active(Role.RESOURCE_MANAGER);
    active(Role.NAME_NODE);
    return new HdfsHealth(missingBlocks, freePercent);
  }

  @Override
  public boolean prepare(UndoLog undoLog) throws IOException {
    commandsRun.add("prepare");
    SimulatedProcess nameNode = active(Role.NAME_NODE);
    if (!isPrepared && !hasPairs) {
      enterSafeMode(nameNode, undoLog);
      nameNode.safeMode = SafeMode.OFF;
    }
    isPrepared = true;
    return true;
  }

  @Override
  public void finalizeUpgrade() {
    harm.add("finalized unasked");
  }

  @Override
  public void check() throws IOException {
    active(Role.RESOURCE_MANAGER);
    Reasons.require(active(Role.NAME_NODE).safeMode == SafeMode.OFF, "it is in safe mode");
  }

  @Override
  public void revert(String subject, String formerValue) throws IOException {
    beforeEffect.run();
    if (subject.equals(COPY)) {
      active(Role.NAME_NODE);
      singleBlock.subList(1, singleBlock.size()).clear();
      return;
    }
    SimulatedProcess nameNode = at(subject.substring(UndoLog.SAFE_MODE.length()));
    call();
    Reasons.require(serves(nameNode) && answers(nameNode), "it does not answer");
    if (nameNode.safeMode == SafeMode.OPERATOR) {
      harm.add("left the operator's safe mode on " + nameNode);
    }
    nameNode.safeMode = SafeMode.OFF;
  }

  @Override
  public long runningApplications() {
    return 0;
  }

  @Override
  public List<FinishedApplication> finishedApplications(long from, long to) throws IOException {
    active(Role.RESOURCE_MANAGER);
    return applications.stream()
        .filter(application -> application.finishTime >= from && application.finishTime <= to)
        .toList();
  }
}
