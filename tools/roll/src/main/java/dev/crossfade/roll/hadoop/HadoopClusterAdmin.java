package dev.crossfade.roll.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.cluster.liveness.DaemonProber;
import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Master;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.ForbiddenException;
import dev.crossfade.cluster.web.ResourceManagerPages;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.ClusterAdmin;
import dev.crossfade.roll.run.ContainerCheck;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.selector.CrossfadeException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;

/** Puts each of a roll's questions to the part of Hadoop that can answer it. */
public final class HadoopClusterAdmin implements ClusterAdmin, Closeable {
  private final DaemonPoller poller;
  private final MasterList masters;
  private final NameServices hdfs;
  private final Routers routers;
  private final JournalQuorum journals;
  private final DataNodeList dataNodes;
  private final LastReplicas replicas;
  private final YarnMasters yarn;
  private final NodeManagerList nodeManagers;
  private final SafeMode safeMode;
  private final Limits limits;

  /** For a cluster with no Routers. */
  public HadoopClusterAdmin(Configuration conf, List<String> journalNodeWebs, Limits limits) {
    this(conf, journalNodeWebs, Collections.emptyList(), limits);
  }

  /**
   * Makes no call yet.
   *
   * @param journalNodeWebs the JournalNodes' web addresses, if the settings do not give them
   */
  public HadoopClusterAdmin(
      Configuration site, List<String> journalNodeWebs, List<Master> ownRouters, Limits limits) {
    Configuration conf = new Configuration(site);
    // Hadoop notices a broken connection only when a call fails, so none may outlast a restart.
    conf.setInt("ipc.client.connection.maxidletime", 500);
    poller = new DaemonPoller(conf);
    masters = new MasterList(conf, poller, journalNodeWebs, ownRouters);
    if (masters.nameServices().isEmpty()) {
      throw new CrossfadeException("the site files name no NameNode");
    }
    hdfs = new NameServices(conf, masters);
    routers = new Routers(conf, masters);
    journals = new JournalQuorum(masters, hdfs);
    dataNodes = new DataNodeList(conf, poller, masters, hdfs);
    replicas = new LastReplicas(masters, hdfs, dataNodes, limits);
    yarn = new YarnMasters(conf, poller, masters);
    nodeManagers = new NodeManagerList(conf, poller, yarn);
    safeMode = new SafeMode(masters, hdfs);
    this.limits = limits;
  }

  /** Finds what there is, as far as masters answer. */
  public Inventory inventory() throws IOException {
    return inventory(member -> true);
  }

  /** The same, but it takes the masters' word for all daemons except the chosen. */
  public Inventory inventory(Predicate<RollMember> chosen) throws IOException {
    return new InventoryReader(this, masters, chosen).read(dataNodes, nodeManagers);
  }

  @Override
  public Collection<RollMember> masters() {
    return masters.all();
  }

  @Override
  public void renewLogin() throws IOException {
    KerberosLogin.renew();
  }

  @Override
  public Map<RollMember, Liveness> probe(Collection<RollMember> members) {
    if (!only(members, Role.DATA_NODE::equals).stream().allMatch(dataNodes::knows)) {
      // After a resume, as their ports may have moved since the plan. Else the plan's must do.
      Reasons.attempt(dataNodes::refresh);
    }
    return poller.askAll(members, this::probe);
  }

  private Liveness probe(RollMember member) {
    if (member.role == Role.DATA_NODE) {
      return dataNodes.probe(member);
    }
    return member.role.isMaster() ? masters.probe(member) : DaemonProber.probe(member.address);
  }

  @Override
  public Set<RollMember> heardByMasters(Collection<RollMember> members) throws IOException {
    Set<String> heard = new HashSet<>();
    if (!only(members, Role.DATA_NODE::equals).isEmpty()) {
      dataNodes.refresh();
      for (RollMember nameNode : hdfs.allActive()) {
        heard.addAll(dataNodes.heardBy(hdfs.beans(nameNode).liveNodes()));
      }
    }
    if (!only(members, Role.NODE_MANAGER::equals).isEmpty()) {
      yarn.nodes().forEach(node -> heard.add(ResourceManagerPages.addressOf(node)));
    }
    return members.stream()
        .filter(member -> member.role.isWorker() && heard.contains(member.id))
        .collect(toSet());
  }

  @Override
  public Map<RollMember, String> unhealthy(Map<RollMember, Target> members) throws IOException {
    Map<RollMember, String> problems =
        poller.failing(
            only(members.keySet(), Role::isMaster),
            master -> requireServing(master, requireNonNull(members.get(master))));
    for (Role role : Arrays.asList(Role.DATA_NODE, Role.NODE_MANAGER)) {
      Map<RollMember, Target> workers = new LinkedHashMap<>(members);
      workers.keySet().removeIf(member -> member.role != role);
      if (!workers.isEmpty()) {
        problems.putAll(
            role == Role.DATA_NODE
                ? dataNodes.unhealthy(workers)
                : nodeManagers.unhealthy(workers));
      }
    }
    return problems;
  }

  private void requireServing(RollMember master, Target target) throws IOException {
    if (master.role == Role.FAILOVER_CONTROLLER) {
      Liveness liveness = masters.probe(master);
      Reasons.require(liveness.isUp(), liveness.toString());
      return;
    }
    DaemonPoller.requireTarget(masters.web(master), masters.versionOf(master), target);
    if (master.role == Role.JOURNAL_NODE) {
      journals.requireServing(master);
    } else if (master.role == Role.NAME_NODE) {
      hdfs.requireServing(master);
    } else if (master.role == Role.ROUTER) {
      routers.requireServing(master);
    } else if (master.role == Role.RESOURCE_MANAGER) {
      yarn.requireServing(master);
    }
  }

  @Override
  public Set<RollMember> forbidding(Collection<RollMember> members) {
    Map<RollMember, Boolean> answers =
        poller.askAll(only(members, HadoopClusterAdmin::hasWeb), this::isForbidding);
    answers.values().removeIf(isForbidding -> !isForbidding);
    return answers.keySet();
  }

  private boolean isForbidding(RollMember member) {
    try {
      webOf(member).jvm("StartTime");
      return false;
    } catch (IOException e) {
      return e instanceof ForbiddenException;
    }
  }

  private static boolean hasWeb(Role role) {
    return role != Role.FAILOVER_CONTROLLER && role != Role.SERVICE;
  }

  @Override
  public String startupProgress(RollMember nameNode) throws IOException {
    return hdfs.beans(nameNode).startupProgress();
  }

  @Override
  public ContainerCheck checkContainers() {
    return nodeManagers.checkContainers(limits);
  }

  @Override
  public Map<RollMember, String> logDirectories(Collection<RollMember> members) {
    Map<RollMember, String> directories = new ConcurrentHashMap<>();
    poller.failing(
        only(members, HadoopClusterAdmin::hasWeb),
        member -> webOf(member).logDirectory().ifPresent(found -> directories.put(member, found)));
    return directories;
  }

  @Override
  public Optional<RollMember> inManualSafeMode(RollMember nameNodeOrZkfc) throws IOException {
    return safeMode.enteredByCommand(nameNodeOrZkfc);
  }

  @Override
  public Map<RollMember, String> downgradeObstacles(
      Collection<RollMember> members, String release) {
    Map<RollMember, String> obstacles =
        poller.failing(
            only(members, HadoopClusterAdmin::hasWeb),
            member -> new DowngradeCheck(webOf(member)).requireDowngradable(member.role, release));
    obstacles.keySet().removeAll(forbidding(obstacles.keySet()));
    return obstacles;
  }

  /** A cluster that was on Hadoop 3 before Crossfade came has no way back to lose. */
  public boolean cameFromHadoop2(Inventory cluster) throws IOException {
    if (cluster.members.stream().anyMatch(member -> member.line() == 2)) {
      return true;
    }
    for (RollMember master :
        only(cluster.members, role -> role.isMaster() && role.keepsFormats())) {
      if (master.line() > 2 && new DowngradeCheck(webOf(master)).isKeptForHadoop2()) {
        return true;
      }
    }
    return false;
  }

  private Endpoint webOf(RollMember member) throws IOException {
    if (member.role == Role.DATA_NODE) {
      return dataNodes.webOf(dataNodes.infoOf(member));
    }
    return member.role.isMaster()
        ? masters.web(member)
        : poller.web(Role.NODE_MANAGER, member.address);
  }

  @Override
  public String versionOf(RollMember master) throws IOException {
    String version = masters.versionOf(master);
    Reasons.require(!version.isEmpty(), master + " does not tell its version yet");
    return version;
  }

  @Override
  public boolean hasActiveNameNode(String nameService) {
    return !Reasons.attempt(() -> hdfs.active(nameService)).isPresent();
  }

  @Override
  public Map<RollMember, String> obstacles(
      List<RollMember> members, Set<RollMember> down, Optional<UndoLog> undoLog)
      throws IOException {
    Map<RollMember, String> obstacles = new LinkedHashMap<>();
    for (RollMember master : only(members, Role::isMaster)) {
      obstacles.put(
          master,
          DaemonPoller.failureOf(() -> requireSafeToStop(master, members, undoLog.isPresent())));
    }
    obstacles.values().removeIf(String::isEmpty);
    List<RollMember> storing = only(members, Role.DATA_NODE::equals);
    if (!storing.isEmpty()) {
      obstacles.putAll(replicas.obstacles(storing, down, undoLog));
    }
    obstacles.putAll(nodeManagers.obstacles(only(members, Role.NODE_MANAGER::equals), undoLog));
    return obstacles;
  }

  private void requireSafeToStop(RollMember master, List<RollMember> stopping, boolean mayAct)
      throws IOException {
    if (master.role == Role.JOURNAL_NODE) {
      journals.requireSafeToStop(master, stopping);
    } else if (master.role == Role.NAME_NODE || master.role == Role.FAILOVER_CONTROLLER) {
      hdfs.requireNotActive(masters.pairedWith(master, Role.NAME_NODE), mayAct);
    } else if (master.role == Role.ROUTER) {
      routers.requireSafeToStop(master, stopping);
    } else if (master.role == Role.RESOURCE_MANAGER) {
      yarn.requireSafeToStop(master, stopping);
    }
  }

  @Override
  public Map<RollMember, String> prepareForStop(Collection<RollMember> members) {
    return poller.failing(only(members, Role.DATA_NODE::equals), dataNodes::shutDown);
  }

  @Override
  public void checkpoint(RollMember nameNode, UndoLog undoLog) throws IOException {
    hdfs.checkpointSnapshots(nameNode, undoLog);
  }

  @Override
  public HdfsHealth health() throws IOException {
    if (yarn.exist()) {
      yarn.active();
    }
    return hdfs.health();
  }

  @Override
  public boolean prepare(UndoLog undoLog) throws IOException {
    return hdfs.prepare(undoLog);
  }

  public boolean isUpgrading() throws IOException {
    return hdfs.isUpgrading();
  }

  @Override
  public void finalizeUpgrade() throws IOException {
    hdfs.finalizeUpgrade();
  }

  @Override
  public void check() throws IOException {
    hdfs.check();
    if (yarn.exist()) {
      nodeManagers.check();
    }
  }

  @Override
  public void revert(String subject, String formerValue) throws IOException {
    if (subject.startsWith(LastReplicas.UNDO_SUBJECT)) {
      replicas.revert(subject, formerValue);
    } else if (subject.startsWith(UndoLog.SAFE_MODE)) {
      safeMode.revert(subject);
    } else {
      nodeManagers.revert(subject, formerValue);
    }
  }

  @Override
  public long runningApplications() throws IOException {
    return yarn.runningApplications();
  }

  @Override
  public List<FinishedApplication> finishedApplications(long from, long to) throws IOException {
    return yarn.finishedApplications(from, to);
  }

  /** Throws if a roll of another owner is not finished. */
  public void claim(String owner) throws IOException {
    try {
      for (RollMember nameNode : hdfs.allActive()) {
        RollLock.take(hdfs.client(nameNode), owner);
      }
    } catch (CrossfadeException taken) {
      release(owner);
      throw taken;
    }
  }

  public void release(String owner) throws IOException {
    for (RollMember nameNode : hdfs.allActive()) {
      RollLock.release(hdfs.client(nameNode), owner);
    }
  }

  private static List<RollMember> only(Collection<RollMember> members, Predicate<Role> role) {
    return members.stream().filter(member -> role.test(member.role)).collect(toList());
  }

  @Override
  public void close() throws IOException {
    poller.close();
    hdfs.close();
  }
}
