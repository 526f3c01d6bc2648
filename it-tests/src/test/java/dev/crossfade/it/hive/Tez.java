package dev.crossfade.it.hive;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.it.engines.EngineCluster;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.support.Jars;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tez 0.9.2, as a client's jars and as the archive that its containers get. */
public final class Tez {
  public static final List<Path> JARS =
      Jars.of(
              "org.apache.tez:tez-dag:0.9.2",
              "org.apache.tez:tez-mapreduce:0.9.2",
              "org.apache.tez:tez-runtime-library:0.9.2")
          .without("org.apache.hadoop")
          .resolve();

  /** In place of Tez's own options, which Java 17 refuses. */
  private static final String JAVA_OPTIONS =
      "-Xmx384m -verbose:class "
          + HiveHost.OPENS
          + " -Djava.system.class.loader="
          + SystemUrlLoader.class.getName();

  private Tez() {}

  /** The settings of a Tez that uses each node's Hadoop, but for two jars of MapReduce 2.7. */
  public static Map<String, String> onClustersHadoop(Sandbox sandbox) throws IOException {
    return settings(sandbox, "tez-minimal", List.of());
  }

  /** The settings of a Tez whose archive holds a Hadoop, as its manual advises. */
  public static Map<String, String> withItsOwn(Distribution hadoop, Sandbox sandbox)
      throws IOException {
    return settings(sandbox, "tez-" + hadoop, Java.jarsOf(hadoop.home()));
  }

  private static Map<String, String> settings(Sandbox sandbox, String name, List<Path> hadoop)
      throws IOException {
    Path archive = sandbox.directory().resolve(name + ".zip");
    if (!Files.exists(archive)) {
      Path lib = Files.createDirectories(sandbox.directory().resolve(name + "/lib"));
      // Of two releases of a library, a build with Hadoop keeps Hadoop's.
      Map<String, Path> byArtifact = new HashMap<>();
      for (Path jar : Stream.concat(JARS.stream(), hadoop.stream()).toList()) {
        byArtifact.put(jar.getFileName().toString().replaceFirst("-\\d[\\d.]*", ""), jar);
      }
      for (Path jar : byArtifact.values()) {
        Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
      }
      // YARN's class path has no MapReduce. These names keep them out of the check of versions.
      for (String part : List.of("core", "common")) {
        Path jar =
            MavenRepository.jar("org.apache.hadoop:hadoop-mapreduce-client-" + part + ":2.7.3");
        Files.createSymbolicLink(lib.resolve("tez-mapreduce-" + part + ".jar"), jar);
      }
      Files.copy(
          SubmittedJob.jarOfPackage(SystemUrlLoader.class, sandbox), lib.resolve("java8.jar"));
      Sources.run("jar", "c0Mf", archive, "-C", lib.getParent(), ".");
    }
    return Map.of(
        "tez.lib.uris",
        EngineCluster.upload(sandbox, archive),
        "tez.use.cluster.hadoop-libs",
        "" + hadoop.isEmpty(),
        "tez.am.resource.memory.mb",
        "512",
        "tez.am.launch.cmd-opts",
        JAVA_OPTIONS,
        "tez.task.launch.cmd-opts",
        JAVA_OPTIONS,
        "hive.tez.java.opts",
        JAVA_OPTIONS,
        "tez.am.task.max.failed.attempts",
        "1",
        // Each task then shows a launch of its own.
        "tez.am.container.reuse.enabled",
        "false",
        "tez.am.am-rm.heartbeat.interval-ms.max",
        "200",
        "tez.runtime.io.sort.mb",
        "16");
  }
}
