package dev.crossfade.it.engines;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.SubmittedJob.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jars;
import dev.crossfade.sandbox.Client;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs that were built for 2.7, against their output on plain 2.7.3. */
@Tag("extended")
class OldJobIT extends EngineRuns {
  private Path wordJob;
  private Path oldCalls;
  private List<String> counted;
  private List<String> called;

  @Override
  protected void runOnPlainHadoop2(EngineCluster plain) throws Exception {
    wordJob = Sources.jar("WordJob", Jars.withTools(OLD), directory);
    oldCalls = Sources.jar("OldCalls", Jars.withTools(OLD), directory);
    counted = plain.run(job(OLD, List.of())).lines();
    called = calls(plain.sandbox().client(OLD));
    assertThat(counted).contains("is\t3", "is that so", "synced");
    assertThat(called)
        .contains("call sync: 7")
        .noneMatch(call -> call.matches(".*(Error|Exception|false)"));
  }

  /** No node has these versions, so a container can have them only from the tarball. */
  @ParameterizedTest
  @CsvSource({"hadoop2, 2.10.2", "hadoop3, 3.4.1"})
  void aFrameworkTarballKeepsItsOwnHadoop(String runtime, String version) throws Exception {
    Distribution hadoop = Hadoops.release(version);
    Result result =
        mixed.runWhileNodesSwap(job(hadoop, EngineCluster.framework(mixed.sandbox(), hadoop)));
    assertThat(result.ranOn(runtime, version).lines()).isEqualTo(counted);
    assertThat(result.logs()).allMatch(log -> log.contains("self-contained"));
  }

  @Test
  void anOldJobFindsRemovedMethodsAndItsOwnGuavaOnTheNewRuntime() throws Exception {
    List<String> options =
        options(
            "-Dcrossfade.job.runtime=hadoop3",
            "-Dwords.guava=true",
            "-Dmapreduce.job.classloader=true",
            "-libjars",
            MavenRepository.jar("com.google.guava:guava:11.0.2"));
    Result result = mixed.run(job(OLD, options));
    assertThat(result.logs()).anyMatch(log -> log.contains("old Guava says 0"));
    assertThat(result.ranOn("hadoop3", NEW.version()).lines()).isEqualTo(counted);
  }

  @Test
  void removedMethodsThatAskADaemonFailOnAStockClientAndWorkWithTheAgent() throws Exception {
    assertThat(calls(mixed.sandbox().client(NEW)))
        .hasSameSizeAs(called)
        .allMatch(call -> call.endsWith("NoSuchMethodError"));
    assertThat(calls(mixed.sandbox().client(NEW).addJavaOption(AGENT))).isEqualTo(called);
  }

  private List<String> calls(Client client) throws IOException {
    String output = client.addJar(oldCalls).run("engines.OldCalls").succeed();
    return output.lines().filter(line -> line.startsWith("call ")).toList();
  }

  private Workload job(Distribution client, List<String> generic) {
    return (sandbox, in, out, gate) ->
        sandbox
            .client(client)
            .addJar(wordJob)
            .run("engines.WordJob", options(generic, in, out, gate).toArray(String[]::new));
  }
}
