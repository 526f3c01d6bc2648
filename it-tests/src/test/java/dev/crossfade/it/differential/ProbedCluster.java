package dev.crossfade.it.differential;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.KeyStores;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A cluster that lives for one run of the old client's probes. */
public final class ProbedCluster {

  private ProbedCluster() {}

  /** Returns the outcomes by name, in order and free of noise. The options go to every daemon. */
  public static Map<String, Outcome> probe(
      Path directory, Distribution hadoop, String runtime, String... javaOptions) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      configure(sandbox);
      for (Role role :
          List.of(
              Role.NAME_NODE,
              Role.DATA_NODE,
              Role.RESOURCE_MANAGER,
              Role.NODE_MANAGER,
              Role.HISTORY_SERVER)) {
        Daemon daemon = sandbox.add(role, hadoop);
        daemon.javaOptions(
            Stream.concat(Stream.of(KeyStores.FILTER), Stream.of(javaOptions))
                .toArray(String[]::new));
      }
      Hadoops.PLUGIN
          .installOn(sandbox.first(Role.NODE_MANAGER))
          .set("crossfade.default-runtime", runtime);
      sandbox.start();

      Client client = sandbox.client(Hadoops.OLD).addJavaOption(KeyStores.FILTER);
      return outcomesOf(sandbox, client, OldClient.class);
    }
  }

  /** Runs a program whose first argument is the file for its transcript. */
  static Map<String, Outcome> outcomesOf(
      Sandbox sandbox, Client client, Class<?> program, Object... arguments) throws Exception {
    Path transcript = Files.createTempFile(sandbox.directory(), "transcript", "");
    client
        .addJar(OwnJars.jarOf(program))
        .run(
            program.getName(),
            SubmittedJob.options(transcript, List.of(arguments)).toArray(String[]::new))
        .succeed();
    Map<String, Outcome> outcomes = Transcript.read(transcript);
    outcomes.replaceAll((name, outcome) -> Noise.mask(outcome, sandbox.directory()));
    return outcomes;
  }

  private static void configure(Sandbox sandbox) throws Exception {
    sandbox
        .set("dfs.namenode.acls.enabled", "true")
        .set("dfs.encryption.key.provider.uri", KeyStores.create(sandbox.directory(), "key"))
        .set("fs.trash.interval", "60")
        .set("hadoop.user.group.static.mapping.overrides", "alice=staff;bob=guests")
        .set("yarn.log-aggregation-enable", "true")
        .set("mapreduce.map.maxattempts", "1")
        .set("mapreduce.reduce.maxattempts", "1");
  }
}
