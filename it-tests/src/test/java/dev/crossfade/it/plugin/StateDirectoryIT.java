package dev.crossfade.it.plugin;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.ExtraServers;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.StateDirectories;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinMetadata;
import dev.crossfade.selector.state.PinMetadataStore;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.PolicyRevision;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pins, policies and the directory's protection, on a real NameNode. */
@TestInstance(Lifecycle.PER_CLASS)
class StateDirectoryIT {
  private static final Set<String> RUNTIMES = Set.of("hadoop2", "hadoop3");

  private Sandbox sandbox;
  private StateDirectories directories;
  private FileSystem hdfs;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    sandbox = Sandboxes.withQuickCloses(directory).set("dfs.namenode.acls.enabled", "true");
    sandbox.add(Role.NAME_NODE, Hadoops.NEW);
    sandbox.add(Role.DATA_NODE, Hadoops.NEW);
    sandbox.start();
    directories = new StateDirectories(sandbox);
    hdfs = FileSystem.get(WordCountRun.confOf(sandbox));
  }

  @AfterAll
  void stop() {
    sandbox.close();
  }

  @Test
  void theTwoCommandsInTheErrorMakeTheDirectory() throws Exception {
    StateDirectory state = directories.as("yarn", " /apps/crossfade/\n");
    String error =
        Assertions.catchThrowableOfType(CrossfadeException.class, () -> state.prepare("yarn"))
            .getMessage();

    List<String> commands =
        Pattern.compile("'hdfs dfs ([^']+)'")
            .matcher(error)
            .results()
            .map(found -> found.group(1))
            .toList();
    assertThat(commands).hasSize(2);
    for (String command : commands) {
      sandbox.client(Hadoops.NEW).run("org.apache.hadoop.fs.FsShell", command.split(" ")).succeed();
    }

    state.prepare("yarn");
    assertThat(hdfs.getFileStatus(path("/apps/crossfade/pins")).getOwner()).isEqualTo("yarn");
  }

  @ParameterizedTest
  @CsvSource({
    "/a, 777, +t",
    "/a/state, 1777, 755",
    "/a/state, 775, 755",
    "/a/state/pins, 757, 755",
    "/a/state/policy, 777, 755"
  })
  void aDirectoryThatJobsCouldChangeIsRefused(String directory, String mode, String fix)
      throws Exception {
    hdfs.delete(path("/a"), true);
    StateDirectory state = directories.ownedByYarn("/a/state");
    hdfs.mkdirs(path(directory));
    hdfs.setPermission(path(directory), new FsPermission(Short.parseShort(mode, 8)));

    assertThatThrownBy(() -> state.prepare("yarn"))
        .hasMessageContaining(directory + " is writable by others")
        .hasMessageContaining("-chmod " + fix);
  }

  @Test
  void aForeignOwnerOrAnAclIsRefusedButAStickyParentIsNot() throws Exception {
    StateDirectory state = directories.ownedByYarn("/b/state");
    hdfs.setPermission(path("/b"), new FsPermission((short) 01777));
    state.prepare("yarn");

    hdfs.setPermission(path("/b"), new FsPermission((short) 0755));
    hdfs.modifyAclEntries(path("/b"), AclEntry.parseAclSpec("user:alice:rwx", true));
    assertThatThrownBy(() -> state.prepare("yarn"))
        .hasMessageContaining("/b is writable by others");

    hdfs.removeAcl(path("/b"));
    hdfs.setOwner(path("/b"), "alice", null);
    assertThatThrownBy(() -> state.prepare("yarn")).hasMessageContaining("/b belongs to alice");
  }

  @Test
  void aJobsUserCanReadPinsButNotWriteThem() throws Exception {
    ApplicationId application = ApplicationId.newInstance(1, 1);
    new PinStore(directories.ownedByYarn("/c")).pinIfAbsent(application, pin("hadoop2"));
    PinStore alices = new PinStore(directories.as("alice", "/c"));

    assertThat(alices.find(application)).isPresent();
    assertThatThrownBy(() -> alices.delete(application)).isInstanceOf(AccessControlException.class);
    assertThatThrownBy(() -> alices.pinIfAbsent(ApplicationId.newInstance(1, 2), pin("hadoop3")))
        .isInstanceOf(AccessControlException.class);
  }

  @Test
  void racersAllEndWithTheOnePinThatWon() throws Exception {
    PinStore pins = new PinStore(directories.ownedByYarn("/d"));
    int racers = 8;
    int rounds = 25;
    ExecutorService threads = Executors.newFixedThreadPool(racers);
    for (int round = 1; round <= rounds; round++) {
      ApplicationId application = ApplicationId.newInstance(1, round);
      CyclicBarrier start = new CyclicBarrier(racers);
      List<Callable<String>> race = new ArrayList<>();
      for (int racer = 0; racer < racers; racer++) {
        Pin own = pin("runtime" + racer);
        race.add(
            () -> {
              start.await();
              return pins.pinIfAbsent(application, own).decision().runtime();
            });
      }
      for (Future<String> result : threads.invokeAll(race)) {
        assertThat(result.get())
            .isEqualTo(pins.find(application).orElseThrow().decision().runtime());
      }
    }
    threads.shutdown();
    assertThat(hdfs.listStatus(path("/d/pins"))).as("no draft is left").hasSize(rounds);
  }

  @Test
  void theLongestPinFitsTheNameNodesLimit() throws Exception {
    HadoopVersion vendor = HadoopVersion.of("2.7.3." + "9".repeat(36));
    Pin longest =
        new Pin(new Decision("r".repeat(40), vendor, vendor, "é/:*".repeat(200)), "12345678");
    PinStore pins = new PinStore(directories.ownedByYarn("/e"));

    pins.pinIfAbsent(ApplicationId.newInstance(1, 1), longest);

    assertThat(pins.find(ApplicationId.newInstance(1, 1)).orElseThrow().decision().reason())
        .startsWith("é/:*")
        .endsWith("...");
  }

  @Test
  void oneOfTwoConcurrentPublishersIsToldAndOldRevisionsGo() throws Exception {
    PolicyStore policies = new PolicyStore(directories.ownedByYarn("/f"), RUNTIMES);
    PublishedPolicy base = policies.refresh(PublishedPolicy.NONE);
    policies.publish(policy("hadoop2"), base);

    assertThatThrownBy(() -> policies.publish(policy("hadoop3"), base))
        .hasMessageContaining("someone else has just published revision 1");

    for (int i = 0; i < 24; i++) {
      policies.publish(policy("hadoop3"), policies.refresh(base));
    }
    assertThat(policies.refresh(base).revision()).isEqualTo(25);
    assertThat(hdfs.globStatus(path("/f/policy/0*"))).hasSize(20);
    assertThat(hdfs.listStatus(path("/f/policy/history"))).hasSize(25);
  }

  @Test
  void overwritingTheRevisionInUseKeepsIt() throws Exception {
    PolicyStore policies = new PolicyStore(directories.ownedByYarn("/g"), RUNTIMES);
    policies.publish(policy("hadoop2"), PublishedPolicy.NONE);
    policies.publish(policy("hadoop3"), policies.refresh(PublishedPolicy.NONE));
    PublishedPolicy inUse = policies.refresh(PublishedPolicy.NONE);

    hdfs.create(path("/g/policy/000002"), true).close();

    PublishedPolicy after = policies.refresh(inUse);
    assertThat(after.policy()).isEqualTo(inUse.policy());
    assertThat(after.refusals()).singleElement().asString().contains("000002");
  }

  @Test
  void underViewFsTheRealDirectoriesAreUsedAndChecked() throws Exception {
    directories.ownedByYarn("/h/state");
    Configuration conf = WordCountRun.confOf(sandbox);
    conf.set("fs.viewfs.mounttable.all.link./crossfade", hdfs.getUri() + "/h/state");
    conf.set("fs.defaultFS", "viewfs://all");
    StateDirectory state = new StateDirectory(conf);
    state.prepare("yarn");

    new PinStore(state).pinIfAbsent(ApplicationId.newInstance(1, 1), pin("first"));

    assertThat(
            new PinStore(state)
                .pinIfAbsent(ApplicationId.newInstance(1, 1), pin("second"))
                .decision()
                .runtime())
        .isEqualTo("first");
    hdfs.setOwner(path("/h"), "alice", null);
    assertThatThrownBy(() -> state.prepare("yarn")).hasMessageContaining("/h belongs to alice");
  }

  @Test
  void underAnOpenRootOnlyTheNodesOwnEntriesAreBelieved() throws Exception {
    ApplicationId application = ApplicationId.newInstance(1, 1);
    hdfs.setPermission(path("/"), new FsPermission((short) 0777));
    try {
      StateDirectory state = directories.as("yarn", "/i");
      state.prepare("yarn");
      PinStore pins = new PinStore(state);
      Pin pin = pins.pinIfAbsent(application, pin("hadoop2"));
      new PolicyStore(directories.as(System.getProperty("user.name"), "/i"), RUNTIMES)
          .publish(policy("hadoop3"), PublishedPolicy.NONE);
      assertThat(pins.find(application)).isPresent();
      assertThat(new PolicyStore(state, RUNTIMES).refresh(PublishedPolicy.NONE).revision()).isOne();

      hdfs.setOwner(path("/i/pins/" + application + "/" + pin.encode()), "alice", null);
      hdfs.setOwner(path("/i/policy/000001"), "alice", null);
      assertThatThrownBy(() -> pins.find(application)).hasMessageContaining("belongs to alice");
      assertThatThrownBy(() -> new PolicyStore(state, RUNTIMES).refresh(PublishedPolicy.NONE))
          .hasMessageContaining("belongs to alice");
    } finally {
      hdfs.setPermission(path("/"), new FsPermission((short) 0755));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/j1, yarn, 755, ",
    "/j2, alice, 755, belongs to alice",
    "/j3, , 755, cannot write to",
    "/j4, , 777, is writable by others",
    "/j5, , 1777, "
  })
  void anotherUserForeseesWhatTheNodeFinds(String parent, String owner, String mode, String fault)
      throws Exception {
    hdfs.mkdirs(path(parent));
    hdfs.setOwner(path(parent), owner, "hadoop");
    hdfs.setPermission(path(parent), new FsPermission(Short.parseShort(mode, 8)));

    Throwable foreseen =
        Assertions.catchThrowable(() -> directories.as("bob", parent + "/state").check("yarn"));
    assertThat(hdfs.listStatus(path(parent))).isEmpty();
    Throwable found =
        Assertions.catchThrowable(() -> directories.as("yarn", parent + "/state").prepare("yarn"));

    assertThat(String.valueOf(foreseen))
        .isEqualTo(String.valueOf(found))
        .contains(String.valueOf(fault));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag("extended")
  void aRoutersMadeUpParentsAreNotHeldAgainstIt(boolean defaultNameService) throws Exception {
    String target = "/behind-router-" + defaultNameService;
    String router = ExtraServers.startRouter(sandbox, defaultNameService, "/made/up/state", target);
    hdfs.mkdirs(path(target));
    hdfs.setOwner(path(target), "yarn", null);
    StateDirectory state = directories.as("yarn", router + "/made/up/state");
    await()
        .ignoreExceptions()
        .until(
            () ->
                state
                    .root()
                    .getFileSystem(hdfs.getConf())
                    .getFileStatus(state.root())
                    .getOwner()
                    .equals("yarn"));

    directories.as("bob", state.root().toString()).check("yarn");
    state.prepare("yarn");

    ApplicationId application = ApplicationId.newInstance(1, 1);
    new PinStore(state).pinIfAbsent(application, pin("first"));
    assertThat(new PinStore(state).pinIfAbsent(application, pin("second")).decision().runtime())
        .isEqualTo("first");
    PinMetadataStore metadata = new PinMetadataStore(state);
    assertThat(metadata.restore(metadata.read(), new TreeSet<>()).generations()).hasSize(1);
    new PolicyStore(
            directories.as(System.getProperty("user.name"), state.root().toString()), RUNTIMES)
        .publish(policy("hadoop3"), PublishedPolicy.NONE);
    state.check("yarn");
    assertThat(new PolicyStore(state, RUNTIMES).refresh(PublishedPolicy.NONE).revision()).isOne();
    hdfs.setPermission(path(target), new FsPermission((short) 0777));
    assertThatThrownBy(() -> state.check("yarn")).hasMessageContaining("is writable by others");
  }

  @Test
  void theNewestCopyOfALostPolicyWinsUntilOneIsPublished() throws Exception {
    PolicyStore policies = new PolicyStore(directories.ownedByYarn("/k"), RUNTIMES);
    policies.publish(policy("hadoop2"), PublishedPolicy.NONE);
    PublishedPolicy stale = policies.refresh(PublishedPolicy.NONE);
    policies.publish(policy("hadoop3"), stale);
    String copy = policies.refresh(stale).inForce().orElseThrow().encode();
    PublishedPolicy current = PublishedPolicy.of(PolicyRevision.decode(copy, RUNTIMES));

    hdfs.delete(path("/k/policy"), true);
    policies.restore(stale.inForce().orElseThrow());
    assertThat(policies.refresh(current).isLost()).isTrue();
    assertThat(policies.refresh(current).policy()).contains(policy("hadoop3"));
    policies.restore(current.inForce().orElseThrow());
    assertThat(policies.refresh(stale).inForce().orElseThrow().encode()).isEqualTo(copy);

    hdfs.delete(path("/k/policy"), true);
    policies.withdraw(policies.refresh(PublishedPolicy.NONE));
    assertThat(policies.refresh(current).isLost()).isFalse();
    assertThat(policies.refresh(current).policy()).isEmpty();
  }

  @Test
  void generationsTellWhichApplicationsMayHaveLostTheirPins() throws Exception {
    PinMetadataStore store = new PinMetadataStore(directories.ownedByYarn("/l"));
    PinMetadata empty = store.read();
    PinMetadata first = store.restore(empty, new TreeSet<>());
    assertThat(store.restore(empty, new TreeSet<>()).generations())
        .as("after a race to create it")
        .isEqualTo(first.generations());
    long created = first.generations().first();
    assertThat(first.mayHaveLostPinOf(created)).isFalse();

    hdfs.rename(path("/l/pins"), path("/l/trash"));
    PinMetadata second = store.restore(store.read(), first.generations());
    long again = second.generations().last();
    assertThat(List.of(created - 1, created, again).stream().map(second::mayHaveLostPinOf))
        .containsExactly(false, true, false);

    hdfs.delete(path("/l/pins"), true);
    hdfs.rename(path("/l/trash"), path("/l/pins"));
    assertThat(store.restore(store.read(), second.generations()).mayHaveLostPinOf(again))
        .as("after the first came back from the trash")
        .isTrue();
  }

  private static Policy policy(String runtime) {
    return new Policy(runtime, List.of());
  }

  private static Pin pin(String runtime) {
    return new Pin(new Decision(runtime, HadoopVersion.of("2.7.3"), null, "of a test"), "cluster");
  }
}
