package dev.crossfade.cli.roll.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cli.roll.plan.Goal;
import dev.crossfade.cli.roll.plan.Inventory;
import dev.crossfade.cli.roll.plan.Kind;
import dev.crossfade.cli.roll.plan.Member;
import dev.crossfade.cli.roll.plan.Target;
import dev.crossfade.cli.roll.run.Fleet;
import dev.crossfade.cli.roll.run.Limits;
import dev.crossfade.cli.roll.run.Reasons;
import dev.crossfade.selector.CrossfadeException;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;

/** Puts each of a roll's questions to the part of Hadoop that can answer it. */
public final class HadoopFleet implements Fleet, Closeable {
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
  public HadoopFleet(Configuration conf, List<String> journalNodeWebs, Limits limits) {
    reach = new Reach(conf);
    masters = new MasterList(conf, reach, journalNodeWebs);
    if (masters.nameServices().isEmpty()) {
      throw new CrossfadeException("the site files name no NameNode");
    }
    hdfs = new NameServices(conf, masters);
    journals = new JournalQuorum(masters, hdfs);
    dataNodes = new DataNodeList(conf, reach, masters, hdfs);
    replicas = new LastReplicas(conf, masters, hdfs, dataNodes, limits);
    yarn = new YarnMasters(masters);
    nodeManagers = new NodeManagerList(conf, reach, yarn);
  }

  /** Finds what there is, as far as masters answer. */
  public Inventory survey() {
    Inventory cluster = new Inventory();
    Map<Member, String> versions = new ConcurrentHashMap<>();
    Set<Member> up = answering(masters.all());
    reach.failing(up, master -> versions.put(master, masters.versionOf(master)));
    masters
        .all()
        .forEach(master -> cluster.members.add(master.running(versions.getOrDefault(master, ""))));
    try {
      for (Member nameNode : masters.all(Kind.NAMENODE)) {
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
    // The masters take ten minutes to notice.
    List<Member> silent = new ArrayList<>(cluster.members);
    silent.removeIf(member -> !member.role.isWorker());
    silent.removeAll(answering(silent));
    silent.forEach(cluster.members::remove);
    cluster.dead.addAll(silent);
    return cluster;
  }

  @Override
  public Set<Member> answering(Collection<Member> members) {
    Set<Member> answering = new HashSet<>(members);
    answering.removeAll(
        reach.failing(members, member -> Reasons.require(answers(member), "it is down")).keySet());
    return answering;
  }

  private boolean answers(Member member) {
    if (member.role == Kind.DATANODE) {
      return dataNodes.answers(member);
    }
    return member.role == Kind.NODEMANAGER ? Reach.isOpen(member.address) : masters.answers(member);
  }

  @Override
  public Set<Member> lost(Collection<Member> members) {
    Set<String> heard = new HashSet<>();
    try {
      dataNodes.refresh();
      heard.addAll(dataNodes.heardBy(hdfs.liveNodes(hdfs.allActive().get(0))));
      if (yarn.exist()) {
        yarn.nodes().forEach(node -> heard.add(YarnMasters.addressOf(node)));
      }
    } catch (IOException masterIsDown) {
      // Then its workers cannot be brought back, and only the masters matter.
      members.stream()
          .filter(member -> member.role.isWorker())
          .forEach(member -> heard.add(member.id));
    }
    Set<Member> lost = new LinkedHashSet<>(members);
    lost.removeIf(member -> member.role.isWorker() && heard.contains(member.id));
    lost.removeAll(answering(lost));
    return lost;
  }

  @Override
  public Map<Member, String> unhealthy(Map<Member, Target> members) throws IOException {
    Map<Member, String> problems =
        reach.failing(
            only(members.keySet(), Kind::isMaster),
            master -> requireServing(master, requireNonNull(members.get(master))));
    for (Kind role : Arrays.asList(Kind.DATANODE, Kind.NODEMANAGER)) {
      Map<Member, Target> workers = new LinkedHashMap<>(members);
      workers.keySet().removeIf(member -> member.role != role);
      if (!workers.isEmpty()) {
        problems.putAll(
            role == Kind.DATANODE ? dataNodes.unhealthy(workers) : nodeManagers.unhealthy(workers));
      }
    }
    return problems;
  }

  private void requireServing(Member master, Target target) throws IOException {
    if (master.role == Kind.ZKFC) {
      Reasons.require(masters.answers(master), "it is down");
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
  public Map<Member, String> obstacles(
      List<Member> members, Set<Member> down, Optional<Ledger> ledger) throws IOException {
    Map<Member, String> obstacles = new LinkedHashMap<>();
    for (Member master : only(members, Kind::isMaster)) {
      obstacles.put(
          master,
          Reach.reasonAgainst(master, same -> requireSpare(master, members, ledger.isPresent())));
    }
    obstacles.values().removeIf(String::isEmpty);
    List<Member> storing = only(members, Kind.DATANODE::equals);
    if (!storing.isEmpty()) {
      obstacles.putAll(replicas.obstacles(storing, down, ledger));
    }
    obstacles.putAll(nodeManagers.obstacles(only(members, Kind.NODEMANAGER::equals), ledger));
    return obstacles;
  }

  private void requireSpare(Member master, List<Member> stopping, boolean mayAct)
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
  public void warn(Collection<Member> members, Goal goal) {
    reach.failing(
        members,
        member -> {
          if (member.role == Kind.DATANODE) {
            dataNodes.shutDown(member);
          } else if (member.role == Kind.NAMENODE && goal == Goal.DOWNGRADE) {
            hdfs.checkpointSnapshots(member);
          }
        });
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
    Claim.take(hdfs.client(hdfs.allActive().get(0)), owner);
  }

  public void release(String owner) throws IOException {
    Claim.release(hdfs.client(hdfs.allActive().get(0)), owner);
  }

  private static List<Member> only(Collection<Member> members, Predicate<Kind> role) {
    return members.stream().filter(member -> role.test(member.role)).collect(toList());
  }

  @Override
  public void close() throws IOException {
    reach.close();
    hdfs.close();
  }
}
