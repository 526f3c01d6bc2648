package dev.crossfade.it.jobs;

import static dev.crossfade.it.support.Hadoops.path;
import static dev.crossfade.it.support.SubmittedJob.options;
import static dev.crossfade.it.support.SubmittedJob.without;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.SideBySide;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.AclEntry;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Each stock client's jobs on each runtime of a 2.7 NodeManager: each fault beside its fix. */
class JobPatchesIT {
  @Nested
  class MainPair extends Jobs {
    MainPair() {
      super(Hadoops.OLD, Hadoops.NEW);
    }
  }

  @Nested
  @Tag("extended")
  class From210To34 extends Jobs {
    From210To34() {
      super(Hadoops.release("2.10.2"), Hadoops.release("3.4.1"));
    }

    @Test
    void distCpRunsBetweenReleasesOfOneLine() throws Exception {
      assertCopies(distCp(Hadoops.OLD, "hadoop2", List.of()));
      assertCopies(distCp(Hadoops.NEW, "hadoop3", List.of()));
    }
  }

  @Nested
  @Tag("extended")
  class From27To35 extends Jobs {
    From27To35() {
      super(Hadoops.OLD, Hadoops.release("3.5.0"));
    }
  }

  @TestInstance(Lifecycle.PER_CLASS)
  abstract static class Jobs {
    private final Distribution older;
    private final Distribution newer;
    private Sandbox sandbox;
    private Daemon node;
    private Yarn yarn;
    private FileSystem hdfs;

    Jobs(Distribution older, Distribution newer) {
      this.older = older;
      this.newer = newer;
    }

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
      sandbox = Sandboxes.withQuickCloses(directory);
      sandbox.set("yarn.nodemanager.resource.memory-mb", "8192");
      sandbox
          .set("mapreduce.map.maxattempts", "1")
          .set("yarn.resourcemanager.am.max-attempts", "1");
      sandbox.addMasters(newer);
      sandbox.first(Role.NAME_NODE).javaOptions(Hadoops.AGENT);
      node =
          new PluginInstaller(Hadoops.PLUGIN_JAR, older, newer)
              .installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.OLD))
              .javaOptions(Hadoops.AGENT);
      sandbox.start();
      yarn = new Yarn(sandbox);
      hdfs = FileSystem.get(yarn.conf());
      for (String name : List.of("plain", "deep/with acl")) {
        try (OutputStream out = hdfs.create(path("/source/" + name))) {
          out.write(name.getBytes(UTF_8));
        }
      }
      hdfs.modifyAclEntries(
          path("/source/deep/with acl"), AclEntry.parseAclSpec("user:bob:r--", true));
      hdfs.setXAttr(path("/source/plain"), "user.colour", "red".getBytes(UTF_8));
    }

    @AfterAll
    void stop() {
      yarn.close();
      sandbox.close();
    }

    @Test
    @Tag("extended")
    void theResourceManagerListsAnOldNode() throws Exception {
      Daemon manager = sandbox.first(Role.RESOURCE_MANAGER);
      String nodes = "/ws/v1/cluster/nodes";
      await()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> manager.get(nodes))
                      .hasMessageMatching(".*code: 50[03].*"));

      manager.javaOptions(Hadoops.AGENT).restart();

      // The fault comes with the node's heartbeats, and so does a container.
      await().ignoreExceptions().until(() -> !yarn.nodes().isEmpty());
      yarn.submit(new ContainerSpec()).master();
      yarn.killAll();
      assertThat(manager.get(nodes)).contains(node.nodeId());
      assertThat(manager.get("/cluster/nodes")).contains(node.nodeId());
    }

    @Test
    void anOldClientsJobRunsOnTheNewRuntime() throws Exception {
      SubmittedJob job = reportingJob(older, "hadoop3", List.of());
      if (older == Hadoops.OLD) {
        String fault =
            newer == Hadoops.NEW
                ? "cannot be cast to class com.google.protobuf.Message"
                : "NoClassDefFoundError: com/google/protobuf/ServiceException";
        // Borrowing would give it Protobuf 2.5, and so change the stock fault.
        List<String> stock = options(without("rpc-engine"), "-Dcrossfade.job.old-libraries=false");
        reportingJob(older, "hadoop3", stock).awaitLog(fault).kill();
      }

      assertThat(job.succeed().output()).contains("map on " + newer, "reduce on " + newer);
      assertThat(job.logs())
          .containsPattern("patches applied: [^;]*rpc-engine")
          .doesNotContain("_agent.jar");
    }

    @Test
    @Tag("extended")
    void libJarsReachEveryContainerOnTheNewRuntime() throws Exception {
      List<String> library = SubmittedJob.shippingLibrary(sandbox);
      node.javaOptions(Hadoops.AGENT + "=off=libjars").kill();
      node.start();
      try {
        reportingJob(newer, "hadoop3", options(without("libjars"), library))
            .awaitLog("master on " + newer + ", no library")
            .awaitLog("map on " + newer + ", no library")
            .succeed();
      } finally {
        node.javaOptions(Hadoops.AGENT).kill();
        node.start();
      }

      assertLoadedLibrary(reportingJob(newer, "hadoop3", library), newer);
    }

    @Test
    void aNewClientsJobRunsOnTheOldRuntime() throws Exception {
      List<String> library = SubmittedJob.shippingLibrary(sandbox);
      // The first two are a Hadoop 3 client's defaults, which the sandbox's site file overrides.
      List<String> memory =
          options("-Dmapreduce.map.memory.mb=-1", "-Dmapreduce.map.java.opts=-Dheap=unset");
      String time = "-Ddfs.client.datanode-restart.timeout=30s";
      SubmittedJob job = reportingJob(newer, "hadoop2", options(memory, time, library));
      SideBySide.run(
          older == Hadoops.OLD
              ? failsOnTheOldRuntime(options(without("libjars"), library), "libjars/*")
              : failsOnTheOldRuntime(without("rpc-engine"), "ProtobufRpcEngine2 not found"),
          failsOnTheOldRuntime(options(without("job-defaults"), memory), "memory:-1"),
          failsOnTheOldRuntime(options(without("time-units"), time), "For input string: \"30s\""));

      assertLoadedLibrary(job, older);
      assertThat(job.output())
          .as("80% of 1024 MB, less a survivor space")
          .containsPattern("heap [78]\\d\\d\n");
    }

    private Executable failsOnTheOldRuntime(List<String> options, String fault) {
      return () -> reportingJob(newer, "hadoop2", options).awaitLog(fault).kill();
    }

    @Test
    void distCpOfTheOldClientRunsOnTheNewRuntime() throws Exception {
      Copy copy = distCp(older, "hadoop3", List.of());
      if (older == Hadoops.OLD) {
        // Either patch lets a task read the listing's file statuses.
        distCp(older, "hadoop3", without("distcp+file-status"))
            .job()
            .awaitLog("CopyListingFileStatus.readFields")
            .kill();
      }

      assertCopies(copy);
    }

    @Test
    void distCpOfTheNewClientRunsOnTheOldRuntime() throws Exception {
      Copy copy = distCp(newer, "hadoop2", List.of(), "-bandwidth", "10.5");
      distCp(newer, "hadoop2", without("distcp")).job().awaitLog("NoClassDefFoundError").kill();

      assertCopies(copy);
    }

    @Test
    @Tag("extended")
    void distCpRunsOnItsClientsOwnRuntime() throws Exception {
      assertCopies(distCp(older, "hadoop2", List.of()));
      assertCopies(distCp(newer, "hadoop3", List.of()));
    }

    @Test
    @Tag("extended")
    void distCpKeepsItsOtherModesAcrossVersionsAndUnderTheAgent() throws Exception {
      assertCopies(
          distCp(older, "hadoop3", List.of(), "-strategy", "dynamic", "-update", "-delete"));
      assertCopies(
          distCp(newer, "hadoop2", without("acl"), "-strategy", "dynamic", "-update", "-delete"));
      assertCopies(distCp(older, "hadoop3", without("acl"), "-atomic"));
    }

    @Test
    @Tag("extended")
    void distCpRefusesWhatTheOldRuntimeCannotDo() throws Exception {
      distCp(newer, "hadoop2", List.of(), "-update", "-xtrack", "/track")
          .job()
          .awaitLog("-xtrack needs a Hadoop 3 runtime")
          .kill();
      if (older == Hadoops.OLD) {
        try (OutputStream out = hdfs.create(path("/large/file"), true, 4096, (short) 1, 1 << 20)) {
          out.write(new byte[3 << 20]);
        }
        List<String> chunked =
            options(
                "-Dcrossfade.job.runtime=hadoop2",
                "-async",
                "-blocksperchunk",
                1,
                "/large",
                "/chunks");
        SubmittedJob.distCp(sandbox, yarn, newer, chunked)
            .awaitLog("Leave out -blocksperchunk")
            .kill();
      }
    }

    private SubmittedJob reportingJob(Distribution client, String runtime, List<String> more)
        throws IOException {
      return SubmittedJob.reportingJob(
          sandbox, yarn, client, options("-Dcrossfade.job.runtime=" + runtime, more));
    }

    private static void assertLoadedLibrary(SubmittedJob job, Distribution hadoop)
        throws Exception {
      assertThat(job.succeed().output())
          .contains(
              "map on " + hadoop + ", library loaded", "reduce on " + hadoop + ", library loaded");
      assertThat(job.logs()).contains("master on " + hadoop + ", library loaded");
    }

    record Copy(SubmittedJob job, String runtime, String target) {}

    Copy distCp(Distribution client, String runtime, List<String> generic, String... own)
        throws IOException {
      String target = "/copy-" + UUID.randomUUID();
      List<String> all =
          options(
              "-Dcrossfade.job.runtime=" + runtime,
              generic,
              "-async",
              "-m",
              1,
              "-pax",
              List.of(own),
              "/source",
              target);
      return new Copy(SubmittedJob.distCp(sandbox, yarn, client, all), runtime, target);
    }

    void assertCopies(Copy copy) throws Exception {
      assertThat(copy.job().succeed().logs()).contains("Crossfade: runtime " + copy.runtime());
      for (String name : List.of("plain", "deep/with acl")) {
        var copied = path(copy.target() + "/" + name);
        var source = path("/source/" + name);
        assertThat(hdfs.open(copied)).hasContent(name);
        assertThat(hdfs.getAclStatus(copied).getEntries())
            .isEqualTo(hdfs.getAclStatus(source).getEntries());
        assertThat(hdfs.listXAttrs(copied)).isEqualTo(hdfs.listXAttrs(source));
      }
    }
  }
}
