package dev.crossfade.roll;

import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.doctor.Doctor;
import dev.crossfade.checks.doctor.Finding;
import dev.crossfade.checks.doctor.FindingType;
import dev.crossfade.checks.doctor.Phase;
import dev.crossfade.checks.doctor.Severity;
import dev.crossfade.checks.doctor.Site;
import dev.crossfade.checks.doctor.Upgrade;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.Login;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.message.Listing;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.roll.hadoop.ForbiddingMasters;
import dev.crossfade.roll.hadoop.HadoopClusterAdmin;
import dev.crossfade.roll.hadoop.KerberosLogin;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.Journal;
import dev.crossfade.roll.journal.RollDirectory;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.plan.Service;
import dev.crossfade.roll.run.Commands;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.roll.run.Recorder;
import dev.crossfade.roll.run.RollExecutor;
import dev.crossfade.roll.run.Ticker;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.state.ClientTimeouts;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;

/** Joins a cluster file, its journals and the running cluster. */
public final class Roll implements Closeable {
  private static final long RELEASE_RETRY_MILLIS = 1_000;

  private final ClusterFile file;
  private final RollDirectory directory;
  final HadoopClusterAdmin admin;
  private final RollScope scope;
  private final Configuration conf;

  private final ReportWriter reportWriter;

  /** Renders a roll that has finished or paused, beside its journal. */
  public interface ReportWriter {
    void write(RollState state, Path file) throws IOException;
  }

  public Roll(ClusterFile file, ReportWriter reportWriter) throws IOException {
    this.reportWriter = reportWriter;
    this.file = file;
    this.directory = new RollDirectory(file.state);
    Configuration site = ClientTimeouts.shorten(ConfDirectory.at(file.conf).forClients());
    UserGroupInformation.setConfiguration(site);
    if (file.keytab().isPresent()) {
      KerberosLogin.fromKeytab(file.principal(), file.keytab().get());
    }
    Login.require();
    // On a JDK that Hadoop cannot use, this fails now, and not at the first RPC of a resumed roll.
    UserGroupInformation.getCurrentUser();
    this.scope = new RollScope(file, site, directory.latest());
    this.conf = scope.conf;
    this.admin = new HadoopClusterAdmin(conf, file.journalNodeWebs, scope.routers, file.limits);
  }

  public RollDirectory directory() {
    return directory;
  }

  public Limits limits() {
    return file.limits;
  }

  /** The daemons as they are now. */
  public Inventory inventory() throws IOException {
    return admin.inventory();
  }

  /** Changes nothing. */
  public RollPlan plan(Goal goal, Set<Role> roles) throws IOException {
    Optional<RollState> earlier = directory.latest();
    earlier.ifPresent(state -> requireMayFollow(state, goal));
    Inventory cluster = admin.inventory();
    cluster.notes.addAll(scope.notes);
    requireWorkersKnown(cluster, goal);
    String version = file.homes().get(goal == Goal.DOWNGRADE ? 0 : 1).version().toString();
    if (goal == Goal.DOWNGRADE) {
      requireDowngradable(cluster, version);
    }
    if (goal == Goal.UPGRADE || goal == Goal.DOWNGRADE) {
      earlier.ifPresent(
          state ->
              state.unsure().stream()
                  .filter(member -> member.role != Role.SERVICE)
                  .forEach(cluster::addUnsure));
      earlier.ifPresent(
          state ->
              state.plan.members().stream()
                  .filter(member -> member.observer)
                  .forEach(cluster::addObserver));
    }
    ForbiddingMasters.admit(admin, cluster, goal);
    requireFit(cluster, goal);
    if (goal == Goal.CLIENTS) {
      require(!file.clients.isEmpty(), "the cluster file has no clients");
      return new Planner(goal, version, cluster, Collections.emptySet()).plan(1, file.clients);
    }
    return new Planner(
            goal, goal == Goal.RESTART || goal == Goal.COMMIT ? "" : version, cluster, roles)
        .plan(file.limits.batch, servicesOf(goal, roles));
  }

  /** In the order of an upgrade. A downgrade so begins with the client hosts. */
  private List<Service> servicesOf(Goal goal, Set<Role> roles) throws IOException {
    List<Service> services = new ArrayList<>();
    if (roles.contains(Role.SERVICE) && goal != Goal.COMMIT) {
      services.addAll(file.services);
      if (goal == Goal.DOWNGRADE && !file.clients.isEmpty()) {
        services.addAll(RollScope.clientsToTakeBack(file, directory.history()));
      }
    }
    return services;
  }

  /** Only the two directions may take over from a roll that is not finished. */
  private static void requireMayFollow(RollState earlier, Goal goal) {
    Goal former = earlier.plan.goal;
    boolean turnsAround =
        (goal == Goal.DOWNGRADE && former != Goal.DOWNGRADE && former != Goal.COMMIT)
            || (goal == Goal.UPGRADE && former == Goal.DOWNGRADE);
    require(
        earlier.isFinished() || turnsAround,
        "the last roll ("
            + former
            + ") is not finished. See `crossfade roll status`, and resume it");
  }

  /** A downgrade may begin without them, by starting the masters that are proven down. */
  private static void requireWorkersKnown(Inventory cluster, Goal goal) {
    boolean mayRecover =
        goal == Goal.DOWNGRADE
            && cluster.members.stream()
                .anyMatch(
                    member ->
                        (member.role == Role.NAME_NODE || member.role == Role.RESOURCE_MANAGER)
                            && member.version.isEmpty()
                            && !cluster.unreachable.containsKey(member));
    require(mayRecover || cluster.gaps.isEmpty(), String.join("; ", cluster.gaps));
  }

  /** By what the daemons have found in their storage, as no setting proves what is on disk. */
  private void requireDowngradable(Inventory cluster, String version) {
    Map<RollMember, String> reasons =
        admin.downgradeObstacles(
            cluster.members.stream().filter(member -> member.line() > 2).collect(toList()),
            version);
    require(reasons.isEmpty(), "there is no way back for: " + Reasons.list(reasons));
  }

  private void requireFit(Inventory cluster, Goal goal) throws IOException {
    require(
        cluster.unreachable.isEmpty() || file.ignored.contains(FindingType.UNREACHABLE),
        "these daemons are neither up nor proven down: "
            + Reasons.list(cluster.unreachable)
            + ". Fix that, or list `unreachable` under `ignore` in the cluster file, which leaves"
            + " such workers as they are");
    if (goal != Goal.UPGRADE && goal != Goal.DOWNGRADE) {
      List<RollMember> down =
          cluster.members.stream().filter(member -> member.version.isEmpty()).collect(toList());
      require(down.isEmpty(), "start these first: " + down);
    }
    if (goal == Goal.COMMIT) {
      List<RollMember> old =
          cluster.members.stream().filter(member -> member.line() == 2).collect(toList());
      require(old.isEmpty(), "these still run Hadoop 2: " + Printable.line(Listing.some(old, 10)));
      require(!admin.isUpgrading(), "the rolling upgrade is still open. Finalize it first");
    }
  }

  /** Runs doctor, passes on what it finds or cannot check, and throws if it finds an error. */
  public void examine(Consumer<Finding> listener, Consumer<String> notChecked) throws IOException {
    Doctor doctor = doctor();
    doctor.examineFiles();
    if (!file.ignored.contains(FindingType.DAEMON_START)) {
      doctor.startDaemons();
    }
    try (Web web = new Web(conf)) {
      doctor.examineCluster(LiveCluster.find(conf, web), conf, Doctor.HEADROOM_PERCENT);
    }
    judge(doctor, Phase.DOWNGRADE, listener, notChecked);
  }

  /** The same for doctor's trial of the ResourceManager, whose scheduler the commit affects. */
  public void examineCommit(Consumer<Finding> listener, Consumer<String> notChecked)
      throws IOException {
    if (!file.ignored.contains(FindingType.DAEMON_START)) {
      Doctor doctor = doctor();
      doctor.startDaemons(Collections.singleton(Role.RESOURCE_MANAGER));
      judge(doctor, Phase.COMMIT, listener, notChecked);
    }
  }

  private Doctor doctor() throws IOException {
    List<HadoopHome> homes = file.homes();
    return new Doctor(
        new Site(
            new Upgrade(homes.get(0), homes.get(1)),
            ConfDirectory.at(file.conf),
            ConfDirectory.at(file.newConf),
            Collections.emptyMap()),
        OwnJars.plugin());
  }

  /** What shows only after the last phase is no reason to stop now. */
  private void judge(
      Doctor doctor, Phase last, Consumer<Finding> listener, Consumer<String> notChecked) {
    List<Finding> findings = new ArrayList<>(doctor.findings().all());
    findings.removeIf(
        finding -> file.ignored.contains(finding.id()) || finding.phase().compareTo(last) > 0);
    doctor.findings().notChecked().forEach(notChecked);
    findings.forEach(listener);
    require(
        findings.stream().noneMatch(finding -> finding.severity() == Severity.ERROR),
        "doctor has found errors. Fix them, or list their ids under `ignore` in the cluster file");
  }

  /** The caller holds the directory's lock. Returns whether the roll has finished. */
  public boolean start(RollPlan plan, Recorder.Listener listener) throws IOException {
    file.requireCommandsFor(plan);
    Optional<RollState> unfinished = directory.latest().filter(state -> !state.isFinished());
    if (!unfinished.isPresent()) {
      admin.claim(owner());
    }
    try (Journal journal = directory.begin(plan)) {
      for (Map.Entry<String, String> change :
          unfinished.map(RollState::pendingReverts).orElse(Collections.emptyMap()).entrySet()) {
        journal.append(
            new Event(
                System.currentTimeMillis(),
                Event.Mark.BORROWED,
                change.getKey(),
                change.getValue()));
      }
      run(journal, listener);
    }
    return conclude(listener);
  }

  /** The caller holds the directory's lock. Returns whether the roll has finished. */
  public boolean resume(Recorder.Listener listener) throws IOException {
    try (Journal journal = directory.reopen()) {
      if (!journal.state().isFinished()) {
        file.requireCommandsFor(journal.state().plan);
        run(journal, listener);
      }
    }
    return conclude(listener);
  }

  /** Once a downgrade has brought the masters back, it can plan the rest. */
  private boolean conclude(Recorder.Listener listener) throws IOException {
    RollState state = directory.read();
    if (!state.isFinished()) {
      return false;
    }
    release(listener);
    return !state.plan.onlyRecovers
        || !state.all(Event.Mark.SKIPPED).isEmpty()
        || start(plan(state.plan.goal, RollMember.ROLES), listener);
  }

  /** The network may fail in a roll's last second as in any other. */
  private void release(Recorder.Listener listener) throws IOException {
    long deadline = Ticker.REAL.millis() + file.limits.start.toMillis();
    for (Optional<String> problem = Reasons.attempt(() -> admin.release(owner()));
        problem.isPresent();
        problem = Reasons.attempt(() -> admin.release(owner()))) {
      require(
          Ticker.REAL.millis() < deadline,
          "the roll has finished, but keeps others out until you resume it: " + problem.get());
      listener.waiting("the release of its lock in HDFS: " + problem.get());
      Ticker.REAL.sleep(RELEASE_RETRY_MILLIS);
    }
  }

  private void run(Journal journal, Recorder.Listener listener) throws IOException {
    List<HadoopHome> homes = file.homes();
    Commands commands =
        new ShellCommands(
            file,
            journal.state().plan.goal,
            version -> variablesOf(homes.get(version.startsWith("2.") ? 0 : 1)),
            directory.besideJournal(".logs"));
    new RollExecutor(
            admin, commands, file.limits, new Recorder(journal, admin, Ticker.REAL, listener))
        .run();
    reportWriter.write(journal.state(), directory.besideJournal(".html"));
  }

  private static Map<String, String> variablesOf(HadoopHome home) {
    Map<String, String> variables = new HashMap<>();
    variables.put("home", home.root().toString());
    variables.put("version", home.version().toString());
    return variables;
  }

  /** Throws unless the last roll is finished and a rolling upgrade is open. */
  public void requireFinalizable() throws IOException {
    require(
        directory.latest().map(RollState::isFinished).orElse(true),
        "the last roll is not finished. Resume it, or downgrade");
    require(admin.isUpgrading(), "HDFS has no rolling upgrade to finalize");
  }

  /** Closes HDFS's rolling upgrade. The caller holds the directory's lock. */
  public void finalizeUpgrade() throws IOException {
    admin.claim(owner());
    try {
      admin.finalizeUpgrade();
    } finally {
      admin.release(owner());
    }
  }

  private String owner() {
    return directory + " on " + NetUtils.getLocalHostname();
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new CrossfadeException(otherwise);
    }
  }

  @Override
  public void close() throws IOException {
    admin.close();
  }
}
