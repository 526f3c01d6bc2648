package dev.crossfade.it.engines;

import static dev.crossfade.it.support.SubmittedJob.options;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jars;
import dev.crossfade.it.support.Jdks;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An installed Spark, and a word count that was built for it. */
public final class Spark {
  private static final String SHUFFLE_PORT = "spark.shuffle.service.port";

  /** Sizes fit {@link EngineCluster}'s nodes. Nothing is retried, so a loss fails the job. */
  private static final String SETTINGS =
      """
      spark.master yarn
      spark.ui.enabled false
      spark.driver.memory 500m
      spark.driver.memoryOverhead 12
      spark.yarn.am.memory 500m
      spark.yarn.am.memoryOverhead 12
      spark.executor.memory 512m
      spark.executor.memoryOverhead 512
      spark.executor.instances 2
      spark.scheduler.minRegisteredResourcesRatio 1
      spark.scheduler.maxRegisteredResourcesWaitingTime 2min
      spark.locality.wait 0
      spark.task.maxFailures 1
      spark.stage.maxConsecutiveAttempts 1
      spark.yarn.max.executor.failures 1
      spark.yarn.am.extraJavaOptions -verbose:class
      spark.driver.extraJavaOptions -verbose:class
      spark.executor.extraJavaOptions -verbose:class
      spark.yarn.appMasterEnv.SPARK_LOCAL_IP 127.0.0.1
      spark.executorEnv.SPARK_LOCAL_IP 127.0.0.1
      # The nodes share a host: each has its own shuffle port, and must not read the other's disk.
      spark.executor.extraClassPath {{HADOOP_CONF_DIR}}
      spark.shuffle.readHostLocalDisk false
      """;

  private final Path home;
  private final Path jars;
  private final Path program;
  private final Path settings;
  private final boolean bringsHadoop;
  private final Path javaHome;

  private Spark(Path home, Jars release, boolean bringsHadoop, Path javaHome) throws IOException {
    this.javaHome = javaHome;
    this.home = home;
    this.bringsHadoop = bringsHadoop;
    this.jars = release.without("org.rocksdb").linkInto(home.resolve("jars"));
    this.program = Sources.jar("SparkWords", release.resolve(), home);
    this.settings = Files.writeString(home.resolve("spark-defaults.conf"), SETTINGS);
  }

  /** As Apache builds it. Its jars reach the nodes as an archive. */
  public static Spark withItsHadoop(String coordinates, Path directory) throws IOException {
    Spark spark = new Spark(directory.resolve("spark"), Jars.of(coordinates), true, Jdks.OWN);
    Sources.run("jar", "c0Mf", spark.archive(), "-C", spark.jars, ".");
    return spark;
  }

  /** As vendors install it on each node. It names the Hadoop of its client by literal paths. */
  public static Spark withoutHadoop(String coordinates, Path directory, Path javaHome)
      throws IOException {
    return new Spark(
        directory.resolve("spark-without-hadoop"),
        Jars.of(coordinates).without("org.apache.hadoop"),
        false,
        javaHome);
  }

  private Path archive() {
    return home.resolve("spark-jars.zip");
  }

  /** Adds the shuffle service to nodes that have the plugin, and have not started. */
  public static void installShuffleService(List<Daemon> nodes) {
    List<Path> service =
        Jars.of("org.apache.spark:spark-network-yarn_2.12:3.0.1")
            .without("org.fusesource.leveldbjni", "org.slf4j")
            .resolve();
    for (Daemon node : nodes) {
      service.forEach(node::addJar);
      String services = "yarn.nodemanager.aux-services";
      node.set(services, "spark_shuffle,crossfade")
          .set(
              services + ".spark_shuffle.class", "org.apache.spark.network.yarn.YarnShuffleService")
          // MapReduce's service is left out, so its port is free.
          .set(SHUFFLE_PORT, node.setting("mapreduce.shuffle.port"));
    }
  }

  public static String shufflePortOf(Daemon node) {
    return node.setting(SHUFFLE_PORT);
  }

  /** The word count, in {@code client} or {@code cluster} mode, with more {@code key=value}. */
  public Workload words(String mode, String... more) {
    return (sandbox, in, out, gate) -> {
      String where =
          bringsHadoop
              ? "spark.yarn.archive=" + EngineCluster.upload(sandbox, archive())
              : "spark.yarn.jars=local:" + jars + "/*";
      List<String> confs =
          Stream.concat(Stream.of(where), Stream.of(more)).map(conf -> "--conf=" + conf).toList();
      return sandbox
          .client(asClient())
          .addJavaOption("-XX:+IgnoreUnrecognizedVMOptions")
          .addJavaOption("--add-opens=java.base/java.lang.invoke=ALL-UNNAMED")
          .run(
              "org.apache.spark.deploy.SparkSubmit",
              options(
                      "--properties-file",
                      settings,
                      "--deploy-mode",
                      mode,
                      confs,
                      "--class",
                      "engines.SparkWords",
                      program,
                      in,
                      out,
                      gate)
                  .toArray(String[]::new));
    };
  }

  private Distribution asClient() {
    List<String> hadoop = bringsHadoop ? List.of() : Hadoops.OLD.classPath();
    Map<String, String> variables = new HashMap<>(Map.of("SPARK_LOCAL_IP", "127.0.0.1"));
    if (!bringsHadoop) {
      variables.put("SPARK_DIST_CLASSPATH", String.join(":", hadoop));
    }
    return new Distribution("spark", home, options(jars + "/*", hadoop), variables)
        .withJavaHome(javaHome);
  }
}
