package dev.crossfade.roll.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.cluster.live.DaemonKind;
import dev.crossfade.cluster.live.Endpoint;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.Kind;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.ClusterAdmin;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.roll.run.Liveness;
import dev.crossfade.roll.run.LivenessWatch;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.roll.run.Ticker;
import dev.crossfade.selector.CrossfadeException;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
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
  /** Longer than a DataNode that has just died counts as heard, with the default heartbeat. */
  private static final Duration SURVEY_PATIENCE = Duration.ofSeconds(10);

  private static final long SURVEY_POLL_MILLIS = 500;

  private final Reach reach;
  private final MasterList masters;
  private final NameServices hdfs;
  private final JournalQuorum journals;
  private final DataNodeList dataNodes;
  private final LastReplicas replicas;
  private final YarnMasters yarn;
  private final NodeManagerList nodeManagers;

  /**
   * Makes no call yet.
   *
   * @param journalNodeWebs the JournalNodes' web addresses, if the settings do not give them
   */
  public HadoopClusterAdmin(Configuration conf, List<String> journalNodeWebs, Limits limits) {
    reach = new Reach(conf);
    masters = new MasterList(conf, reach, journalNodeWebs);
    if (masters.nameServices().isEmpty()) {
      throw new CrossfadeException("the site files name no NameNode");
    }
    hdfs = new NameServices(conf, masters);
    journals = new JournalQuorum(masters, hdfs);
    dataNodes = new DataNodeList(conf, reach, masters, hdfs);
    replicas = new LastReplicas(conf, masters, hdfs, dataNodes, limits);
    yarn = new YarnMasters(conf, reach, masters);
    nodeManagers = new NodeManagerList(conf, reach, yarn);
  }

  /** Finds what there is, as far as masters answer. */
  public Inventory survey() throws IOException {
    return survey(member -> true);
  }

  /** The same, but it takes the masters' word for all daemons except the chosen. */
  public Inventory survey(Predicate<RollMember> chosen) throws IOException {
    Inventory cluster = new Inventory();
    Map<RollMember, String> versions = new ConcurrentHashMap<>();
    LivenessWatch watch = watch(masters.all(), chosen);
    cluster.unreachable.putAll(watch.unknown());
    List<RollMember> up = new ArrayList<>(masters.all());
    up.removeAll(watch.down());
    up.removeAll(cluster.unreachable.keySet());
    Map<RollMember, String> silent =
        reach.failing(up, master -> versions.put(master, masters.versionOf(master)));
    // A ZKFC's version is its NameNode's, which is listed for itself.
    silent.keySet().removeIf(chosen.negate().or(master -> master.role == Kind.ZKFC));
    silent.forEach((master, why) -> cluster.unreachable.put(master, "it does not answer: " + why));
    masters
        .all()
        .forEach(master -> cluster.members.add(master.running(versions.getOrDefault(master, ""))));
    try {
      for (RollMember nameNode : masters.all(Kind.NAMENODE)) {
        cluster.committed |=
            versions.containsKey(nameNode) && Reach.isCommitted(masters.web(nameNode));
      }
      cluster.active.addAll(hdfs.allActive());
      cluster.missingBlocks = hdfs.vitals().missingBlocks;
      dataNodes.addTo(cluster);
    } catch (IOException e) {
      cluster.gaps.add("the DataNodes are unknown: " + Reasons.of(e));
    }
    try {
      if (yarn.exist()) {
        cluster.active.add(yarn.active());
        nodeManagers.addTo(cluster);
      }
    } catch (IOException e) {
      cluster.gaps.add("the NodeManagers are unknown: " + Reasons.of(e));
    }
    dropSilentWorkers(cluster, chosen);
    return cluster;
  }

  /** The masters take ten minutes to notice. */
  private void dropSilentWorkers(Inventory cluster, Predicate<RollMember> chosen)
      throws IOException {
    LivenessWatch watch = watch(only(cluster.members, Kind::isWorker), chosen);
    Map<RollMember, String> unknown = watch.unknown();
    for (RollMember worker : watch.down()) {
      if (worker.role == Kind.DATANODE) {
        cluster.dead.add(worker);
      } else {
        unknown.put(
            worker,
            "its port refuses this host, yet the ResourceManager lists it. If it has just died,"
                + " that ends within ten minutes");
      }
    }
    cluster.unreachable.putAll(unknown);
    unknown.keySet().forEach(cluster.members::remove);
    watch.down().forEach(cluster.members::remove);
  }

  private LivenessWatch watch(Collection<RollMember> members, Predicate<RollMember> chosen)
      throws IOException {
    List<RollMember> watched = members.stream().filter(chosen).collect(toList());
    LivenessWatch watch = new LivenessWatch(this, watched, SURVEY_PATIENCE, Ticker.REAL.millis());
    while (!watch.poll(Ticker.REAL.millis())) {
      Ticker.REAL.sleep(SURVEY_POLL_MILLIS);
    }
    return watch;
  }

  @Override
  public Map<RollMember, Liveness> probe(Collection<RollMember> members) {
    if (!only(members, Kind.DATANODE::equals).stream().allMatch(dataNodes::knows)) {
      // After a resume, as their ports may have moved since the plan. Else the plan's must do.
      Reasons.attempt(dataNodes::refresh);
    }
    return reach.askAll(members, this::probe);
  }

  private Liveness probe(RollMember member) {
    if (member.role == Kind.DATANODE) {
      return dataNodes.probe(member);
    }
    return member.role.isMaster() ? masters.probe(member) : DaemonProber.probe(member.address);
  }

  @Override
  public Set<RollMember> heardByMasters(Collection<RollMember> members) throws IOException {
    Set<String> heard = new HashSet<>();
    if (!only(members, Kind.DATANODE::equals).isEmpty()) {
      dataNodes.refresh();
      for (RollMember nameNode : hdfs.allActive()) {
        heard.addAll(dataNodes.heardBy(hdfs.liveNodes(nameNode)));
      }
    }
    if (!only(members, Kind.NODEMANAGER::equals).isEmpty()) {
      yarn.nodes().forEach(node -> heard.add(YarnMasters.addressOf(node)));
    }
    return members.stream()
        .filter(member -> member.role.isWorker() && heard.contains(member.id))
        .collect(toSet());
  }

  @Override
  public Map<RollMember, String> unhealthy(Map<RollMember, Target> members) throws IOException {
    Map<RollMember, String> problems =
        reach.failing(
            only(members.keySet(), Kind::isMaster),
            master -> requireServing(master, requireNonNull(members.get(master))));
    for (Kind role : Arrays.asList(Kind.DATANODE, Kind.NODEMANAGER)) {
      Map<RollMember, Target> workers = new LinkedHashMap<>(members);
      workers.keySet().removeIf(member -> member.role != role);
      if (!workers.isEmpty()) {
        problems.putAll(
            role == Kind.DATANODE ? dataNodes.unhealthy(workers) : nodeManagers.unhealthy(workers));
      }
    }
    return problems;
  }

  private void requireServing(RollMember master, Target target) throws IOException {
    if (master.role == Kind.ZKFC) {
      Liveness liveness = masters.probe(master);
      Reasons.require(liveness.isUp(), liveness.toString());
      return;
    }
    Reach.requireTarget(masters.web(master), masters.versionOf(master), target);
    if (master.role == Kind.JOURNALNODE) {
      journals.requireServing(master);
    } else if (master.role == Kind.NAMENODE) {
      hdfs.requireServing(master);
    } else if (master.role == Kind.RESOURCEMANAGER) {
      yarn.requireServing(master);
    }
  }

  @Override
  public Map<RollMember, String> withoutWayBack(Collection<RollMember> members, String release) {
    return reach.failing(
        only(members, role -> role != Kind.ZKFC && role != Kind.SERVICE),
        member -> new StorageReport(webOf(member)).requireWayBack(member.role, release));
  }

  /** A cluster that was on Hadoop 3 before Crossfade came has no way back to lose. */
  public boolean cameFromHadoop2(Inventory cluster) throws IOException {
    if (cluster.members.stream().anyMatch(member -> member.line() == 2)) {
      return true;
    }
    for (RollMember master :
        only(cluster.members, role -> role.isMaster() && role.keepsFormats())) {
      if (master.line() > 2 && new StorageReport(webOf(master)).isKeptForHadoop2()) {
        return true;
      }
    }
    return false;
  }

  private Endpoint webOf(RollMember member) throws IOException {
    if (member.role == Kind.DATANODE) {
      return dataNodes.webOf(dataNodes.infoOf(member));
    }
    return member.role.isMaster()
        ? masters.web(member)
        : reach.web(DaemonKind.NODE_MANAGER, member.address);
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
      List<RollMember> members, Set<RollMember> down, Optional<Ledger> ledger) throws IOException {
    Map<RollMember, String> obstacles = new LinkedHashMap<>();
    for (RollMember master : only(members, Kind::isMaster)) {
      obstacles.put(
          master,
          Reach.reasonAgainst(master, same -> requireSpare(master, members, ledger.isPresent())));
    }
    obstacles.values().removeIf(String::isEmpty);
    List<RollMember> storing = only(members, Kind.DATANODE::equals);
    if (!storing.isEmpty()) {
      obstacles.putAll(replicas.obstacles(storing, down, ledger));
    }
    obstacles.putAll(nodeManagers.obstacles(only(members, Kind.NODEMANAGER::equals), ledger));
    return obstacles;
  }

  private void requireSpare(RollMember master, List<RollMember> stopping, boolean mayAct)
      throws IOException {
    if (master.role == Kind.JOURNALNODE) {
      journals.requireSpare(master, stopping);
    } else if (master.role == Kind.NAMENODE || master.role == Kind.ZKFC) {
      hdfs.requireRelieved(masters.twinOf(master, Kind.NAMENODE), mayAct);
    } else if (master.role == Kind.RESOURCEMANAGER) {
      yarn.requireSpare(master, stopping);
    }
  }

  /** A daemon that does not hear it is stopped all the same. */
  @Override
  public void warn(Collection<RollMember> members) {
    reach.failing(only(members, Kind.DATANODE::equals), dataNodes::shutDown);
  }

  @Override
  public void checkpoint(RollMember nameNode) throws IOException {
    hdfs.checkpointSnapshots(nameNode);
  }

  @Override
  public Vitals vitals() throws IOException {
    if (yarn.exist()) {
      yarn.active();
    }
    return hdfs.vitals();
  }

  @Override
  public boolean prepare() throws IOException {
    return hdfs.prepare();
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
  public void repay(String subject, String formerValue) throws IOException {
    if (subject.startsWith(LastReplicas.LOAN)) {
      replicas.repay(subject, formerValue);
    } else {
      nodeManagers.repay(subject, formerValue);
    }
  }

  @Override
  public long[] jobs(long since) throws IOException {
    return yarn.exist() ? yarn.jobs(since) : new long[2];
  }

  /** Throws if a roll of another owner is not finished. */
  public void claim(String owner) throws IOException {
    RollLock.take(hdfs.client(hdfs.allActive().get(0)), owner);
  }

  public void release(String owner) throws IOException {
    RollLock.release(hdfs.client(hdfs.allActive().get(0)), owner);
  }

  private static List<RollMember> only(Collection<RollMember> members, Predicate<Kind> role) {
    return members.stream().filter(member -> role.test(member.role)).collect(toList());
  }

  @Override
  public void close() throws IOException {
    reach.close();
    hdfs.close();
  }
}
