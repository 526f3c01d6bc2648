package dev.crossfade.it.ramp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cli.Crossfade;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.SideBySide;
import dev.crossfade.jobs.history.SampleRecords;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.jobs.ramp.RampAdmin;
import dev.crossfade.jobs.ramp.RampSettings;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.RecordStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** {@code policy ramp} on a real NameNode, with records that the test writes. */
@Tag("extended")
class RampIT {
  private static final List<String> JOBS =
      IntStream.range(0, 26).mapToObj(i -> "$(touch x) " + (char) ('a' + i)).toList();

  private static Sandbox sandbox;

  @TempDir private Path directory;
  private Map<String, String> settings;
  private SampleRecords records;
  private PolicyAdmin admin;

  @BeforeAll
  static void start(@TempDir Path home) throws IOException {
    sandbox = Sandboxes.withQuickCloses(home);
    sandbox.add(Role.NAME_NODE, Hadoops.OLD);
    sandbox.add(Role.DATA_NODE, Hadoops.OLD);
    sandbox.add(Role.RESOURCE_MANAGER, Hadoops.OLD);
    Sandboxes.stopNodeManagersQuickly(sandbox);
    Hadoops.PLUGIN.installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.OLD));
    sandbox.start();
    sandbox.awaitWritable();
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @BeforeEach
  void recordTheBaseline() throws IOException {
    settings = new HashMap<>(sandbox.settings());
    settings.put("crossfade.state-dir", "/" + directory.getFileName());
    settings.put("crossfade.runtimes", "hadoop2,hadoop3");
    settings.put("crossfade.default-runtime", "hadoop2");
    FileSystem.get(WordCountRun.confOf(sandbox))
        .mkdirs(Hadoops.path("/" + directory.getFileName()));
    admin = PolicyAdmin.of(new ClientSettings(null, settings));
    records = new SampleRecords(admin.state());
    for (int i = 0; i < 3; i++) {
      JOBS.forEach(job -> records.add("ann", job, "hadoop2", Instant.now().minusSeconds(60)));
    }
    records.write();
  }

  @Test
  void itRaisesAfterEnoughRunsAndEndsWithTheDefault() throws IOException {
    assertThat(ramp("--dry-run").out()).contains("Started at 50%.", "Nothing was published.");
    assertThat(ramp().out()).contains("Started at 50%.", "Published revision 1.");
    assertThat(ramp().out()).contains("Waiting at 50%. The step has had 0 runs");
    runMovedJobs(run -> {});
    assertThat(ramp().out()).contains("Raised from 50% to 100%");
    runMovedJobs(run -> {});
    assertThat(ramp("--final-time=7d").out()).contains("Waiting at 100% until ");

    JsonNode last = Json.mapper().readTree(ramp("--json").out());

    assertThat(last.path("event").asText()).isEqualTo("finished");
    assertThat(last.path("checks").findValuesAsText("result")).hasSize(4).containsOnly("ok");
    assertThat(published().policy()).contains(new Policy("hadoop3", List.of()));
    assertThat(ramp())
        .isEqualTo(new Cli(0, "hadoop3 is the default. Nothing is left to do.\n", ""));
  }

  @Test
  void aRegressionStepsBackAndTheHookHearsOfEachChangeOnce() throws Exception {
    Path heard = directory.resolve("heard");
    String hook = "--hook=echo \"$revision $event $runtime $percent $message\" >>" + heard;
    // The hook's parent is the command's own JVM.
    assertThat(Cli.run(wordsOfRamp("--hook=kill -KILL $PPID")).exitCode()).isEqualTo(128 + 9);
    runMovedJobs(
        run ->
            run.set(RecordColumn.FINISHED_MS, run.build().finished() + 60_000)
                .set(RecordColumn.DURATION_MS, 120_000));

    Cli back = ramp(hook);

    assertThat(back.exitCode()).isEqualTo(1);
    assertThat(back.out()).contains("Worst time: '$(touch x) ");
    assertThat(ramp(hook).out()).contains("The ramp is stopped at 0%", "--resume");
    assertThat(Files.readAllLines(heard))
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("1 started hadoop3 50 Started at 50%."),
            line ->
                assertThat(line)
                    .startsWith("2 stepped-back hadoop3 0 Stepped back from 50% to 0%, as the jobs")
                    .contains("took 100.0% longer"));
    assertThat(ramp("--resume").out()).contains("Started at 50%.");
  }

  @Test
  void aFailedHookOrADamagedFileKeepsTheShareFromRisingButNotFromFalling() throws IOException {
    ramp();
    runMovedJobs(run -> {});
    Cli unheard = ramp("--hook=exit 3");
    new RecordStore(admin.state())
        .add(RecordStore.dayOf(System.currentTimeMillis()), 99, new byte[9]);
    Cli damaged = ramp();
    runMovedJobs(run -> SampleRecords.fail(run, SampleRecords.OTHER));

    assertThat(unheard.exitCode()).isEqualTo(1);
    assertThat(unheard.err()).contains("the hook for revision 1 exited with 3");
    assertThat(unheard.out()).contains("The share stays at 50%");
    assertThat(damaged.exitCode()).isEqualTo(1);
    assertThat(damaged.err()).contains("99.tsv.gz is damaged");
    assertThat(damaged.out()).contains("The share stays at 50%");
    assertThat(ramp("--hook=exit 3", "--no-step-back").out())
        .contains("Stopped at 50%", "more of the jobs' runs failed");
  }

  @Test
  void anOperatorsChangeWins() throws IOException {
    ramp();
    runMovedJobs(run -> {});
    RampAdmin other =
        new RampAdmin(admin, "hadoop3", new RampSettings().stepTime(Duration.ZERO), line -> {});
    RampAdmin.Proposal stale = other.propose(false, Instant.now());
    change(policy -> policy.withPercentage("hadoop3", "60"));

    assertThat(stale.decision.share).isEqualByComparingTo("100");
    assertThat(other.publish(stale)).isEmpty();
    assertThat(ramp().out()).contains("Waiting at 60%. The step has had 0 runs");

    change(policy -> policy.withPercentage("hadoop3", "40"));
    change(policy -> policy.withPercentage("hadoop3", "60"));
    runMovedJobs(run -> {});
    Cli paused = ramp();

    assertThat(paused.exitCode()).isEqualTo(1);
    assertThat(paused.out()).contains("paused at 60%", "lowered the share in revision 3");
    assertThat(ramp("--resume").out()).contains("Started at 60%.");
  }

  @Test
  void ofSeveralCopiesOneRaises() throws IOException {
    ramp();
    runMovedJobs(run -> {});
    Executable copy = () -> assertThat(ramp().succeed()).contains(" 100%");

    SideBySide.run(copy, copy, copy, copy);

    assertThat(published().revision()).isEqualTo(2);
  }

  @Test
  void anotherUserIsToldWhoMayReadTheRecords() throws Exception {
    ProcessBuilder jobs = Cli.command(withSettings(List.of("jobs")));
    jobs.environment().put("HADOOP_USER_NAME", "mallory");

    assertThat(Cli.run(jobs).fail()).contains("user mallory may not read the records of jobs in");
    assertThat(inThisJvm(withSettings(List.of("jobs"))).succeed()).contains("26 not yet tried");
  }

  @Test
  void theLiveNodesMustHaveTheRuntimeAndConfirmTheRevision() throws IOException {
    settings.remove("crossfade.state-dir");
    settings.put("crossfade.runtimes", "hadoop2,hadoop3,hadoop4");
    settings.put("crossfade.rules", "use hadoop4 when percent=10");
    Cli missing = inThisJvm(withSettings(List.of("policy", "ramp", "hadoop4", "--wait=60")));
    settings.put("crossfade.rules", "use hadoop3 when percent=10");
    Cli started =
        inThisJvm(withSettings(List.of("policy", "ramp", "hadoop3", "--wait=60", "--json")));

    assertThat(missing.fail()).contains("the runtime hadoop4 is missing on 1 live node");
    assertThat(started.succeed()).contains("\"revision\" : 1").endsWith("}\n");
    assertThat(started.err()).contains("It is in use on 1 of 1 live node");
  }

  private void change(UnaryOperator<Policy> edit) throws IOException {
    admin.publish(Optional.of(edit.apply(admin.inForce(published()))), published(), "");
  }

  private PublishedPolicy published() throws IOException {
    return admin.published(line -> {});
  }

  /** Three runs of each job of the share, which begin in the current step. */
  private void runMovedJobs(Consumer<ApplicationRecord.Builder> change) throws IOException {
    double share = admin.inForce(published()).percentageOf("hadoop3").doubleValue();
    Instant begun = admin.history(Long.MAX_VALUE, 1, line -> {}).get(0).time();
    for (int i = 0; i < 3; i++) {
      JOBS.stream()
          .filter(job -> RecurringJob.isWithin(RecurringJob.keyOf("ann", job), share))
          .forEach(job -> change.accept(records.add("ann", job, "hadoop3", begun.plusSeconds(60))));
    }
    records.write();
  }

  private Cli ramp(String... options) {
    return inThisJvm(wordsOfRamp(options));
  }

  private String[] wordsOfRamp(String... options) {
    List<String> words =
        new ArrayList<>(List.of("policy", "ramp", "hadoop3", "--steps=50", "--step-time=0s"));
    words.add("--no-node-check");
    words.addAll(List.of(options));
    if (words.stream().noneMatch(word -> word.startsWith("--final-time"))) {
      words.add("--final-time=0s");
    }
    return withSettings(words);
  }

  private String[] withSettings(List<String> command) {
    List<String> words = new ArrayList<>(command);
    settings.forEach((key, value) -> words.add("-D" + key + "=" + value));
    return words.toArray(String[]::new);
  }

  private static Cli inThisJvm(String[] words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Crossfade.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(words);
    return new Cli(exitCode, out.toString(), err.toString());
  }
}
