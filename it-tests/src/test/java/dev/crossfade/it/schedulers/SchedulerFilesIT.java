package dev.crossfade.it.schedulers;

import static dev.crossfade.it.schedulers.SchedulerJvm.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.NoCluster;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whatever Hadoop 2 makes of a scheduler file, Hadoop 3 makes of it too until the commit. Where it
 * will not afterwards, it warns. {@code -Dseeds=N} and {@code -Dfirst-seed=N} choose the files.
 */
@NoCluster
class SchedulerFilesIT {
  private static final int SEEDS = Integer.getInteger("seeds", 40);
  private static final int FIRST_SEED = Integer.getInteger("first-seed", 0);
  private static final Map<String, String> COMMITTED = Map.of("crossfade.formats", "hadoop3");
  private static final List<BiFunction<Long, String, FileGenerator>> KINDS =
      List.of(FairFiles::new, CapacityFiles::new);

  /** Hadoop 3 may accept what Hadoop 2 only found no queue for, but not what it denied. */
  private static final Pattern DENIAL =
      Pattern.compile("cannot submit|permission|placement policy$|STOPPED");

  private static final Map<String, SchedulerJvm> JVMS = new HashMap<>();
  private static final List<Sandbox> SANDBOXES = new ArrayList<>();
  @TempDir static Path directory;

  @AfterAll
  static void close() {
    SANDBOXES.forEach(Sandbox::close);
  }

  private static SchedulerJvm jvmOf(String version) throws IOException {
    if (!JVMS.containsKey(version)) {
      Sandbox sandbox = Sandbox.in(directory.resolve(version));
      SANDBOXES.add(sandbox);
      JVMS.put(version, SchedulerJvm.start(sandbox, version));
    }
    return JVMS.get(version);
  }

  @Test
  void aNestedRuleMayHaveAnotherAfterItAndADrfQueueRunsBelowAFairOne() throws Exception {
    SchedulerFile file =
        SchedulerFile.fair(
            """
            <allocations>
              <queue name="people" type="parent"/>
              <queue name="etl"><schedulingPolicy>drf</schedulingPolicy></queue>
              <queuePlacementPolicy>
                <rule name="specified" create="false"/>
                <rule name="nestedUserQueue"><rule name="default" queue="people"/></rule>
                <rule name="default"/>
              </queuePlacementPolicy>
            </allocations>
            """);
    SchedulerJvm newer = jvmOf("3.3.6");

    assertThat(newer.start(file, COMMITTED)).contains("can never be reached");
    assertThat(newer.start(file, Map.of())).isEmpty();

    assertThat(newer.submit(new Submission("bob", "etl"))).startsWith("root.etl leaf DRF");
    newer.awaitContainer();
    assertThat(newer.submit(new Submission("alice", "default"))).startsWith("root.people.alice ");
    assertThat(newer.warnings())
        .satisfiesExactly(
            warning -> assertThat(warning).contains("root.etl", "drf below a fair parent"),
            warning -> assertThat(warning).contains("refuse the queuePlacementPolicy"));
  }

  @ParameterizedTest
  @Tag("extended")
  @ValueSource(strings = {"2.7.3", "2.10.2"})
  void generatedFilesMeanTheSame(String oldVersion) throws Exception {
    SoftAssertions softly = new SoftAssertions();
    // A long run shows each difference at once.
    softly.setAfterAssertionErrorCollected(error -> System.out.println(error.getMessage()));
    for (BiFunction<Long, String, FileGenerator> kind : KINDS) {
      int accepted = 0;
      int placed = 0;
      int changedByCommit = 0;
      for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
        List<Step> steps = stepsOn(jvmOf(oldVersion), kind.apply(seed, oldVersion));
        if (steps.isEmpty()) {
          continue;
        }
        accepted++;
        placed += (int) steps.stream().filter(Step::placesAnApplication).count();
        for (String version : List.of("3.3.6", "3.4.1", "3.5.0")) {
          String title = "seed " + seed + " of " + oldVersion + " on " + version;
          SchedulerJvm newer = jvmOf(version);
          softly.assertThat(firstDifference(steps, newer, Map.of())).as(title).isEmpty();
          boolean hasWarned = !newer.warnings().isEmpty();
          String afterwards = firstDifference(coveredByWarnings(steps), newer, COMMITTED);
          changedByCommit += afterwards.isEmpty() ? 0 : 1;
          if (!hasWarned) {
            softly.assertThat(afterwards).as(title + ", committed with no warning").isEmpty();
          }
        }
      }
      System.out.printf(
          "%s accepted %d of %d files and placed %d applications. %d of %d runs differ after the"
              + " commit.%n",
          oldVersion, accepted, SEEDS, placed, changedByCommit, 3 * accepted);
      if (SEEDS >= 20) {
        softly.assertThat(accepted).as("files that Hadoop 2 accepts").isGreaterThan(SEEDS / 2);
        softly.assertThat(placed).as("applications that it places").isGreaterThan(5 * SEEDS);
        softly.assertThat(changedByCommit).as("runs that need the patches").isPositive();
      }
    }
    softly.assertAll();
  }

  /** The applications that run at the upgrade stay in their queues, also at later restarts. */
  @ParameterizedTest
  @Tag("extended")
  @CsvSource({"2.7.3,3.3.6", "2.7.3,3.4.1", "2.7.3,3.5.0", "2.10.2,3.3.6"})
  void recoveredApplicationsKeepTheirQueues(String oldVersion, String version) throws Exception {
    SoftAssertions softly = new SoftAssertions();
    SchedulerJvm older = jvmOf(oldVersion);
    SchedulerJvm newer = jvmOf(version);
    int recovered = 0;
    for (BiFunction<Long, String, FileGenerator> kind : KINDS) {
      for (long seed = FIRST_SEED; seed < FIRST_SEED + Math.max(1, SEEDS / 8); seed++) {
        FileGenerator generator = kind.apply(seed, oldVersion);
        SchedulerFile file = generator.nextFile();
        Map<String, String> store =
            Map.of(
                "yarn.resourcemanager.recovery.enabled",
                "true",
                "yarn.resourcemanager.fs.state-store.uri",
                Files.createTempDirectory(directory, "store").toUri().toString());
        if (!older.start(file, store).isEmpty()) {
          continue;
        }
        List<Submission> submissions = generator.nextSubmissions();
        submitAll(submissions.subList(0, 8), older);
        List<String> before = running(older);
        recovered += before.size();
        String title = "seed " + seed + "\n" + file.text();
        softly.assertThat(newer.start(file, store)).as(title).isEmpty();
        softly.assertThat(running(newer)).as("upgraded, " + title).isEqualTo(before);

        submitAll(submissions.subList(8, 16), newer);
        before = running(newer);
        newer.start(file, store);
        softly.assertThat(running(newer)).as("restarted, " + title).isEqualTo(before);
      }
    }
    softly.assertThat(recovered).isPositive();
    softly.assertAll();
  }

  private static void submitAll(List<Submission> submissions, SchedulerJvm jvm) throws Exception {
    for (Submission submission : submissions) {
      jvm.submit(submission);
    }
  }

  private static List<String> running(SchedulerJvm jvm) throws Exception {
    return jvm.applications().stream().filter(queue -> !queue.startsWith(REJECTED)).toList();
  }

  /** What Hadoop 2 does with a file and with two revisions, as far as it accepts them. */
  private static List<Step> stepsOn(SchedulerJvm older, FileGenerator generator) throws Exception {
    List<Step> steps = new ArrayList<>();
    for (int revision = 0; revision < FileGenerator.REVISIONS; revision++) {
      SchedulerFile file = generator.nextFile();
      if (!(revision == 0 ? older.start(file, Map.of()) : older.reload(file)).isEmpty()) {
        break;
      }
      steps.add(new Step(file, ""));
      for (String queue : file.queues()) {
        String description = older.describe(queue);
        if (!description.isEmpty()) {
          steps.add(new Step(queue, description));
        }
      }
      for (Submission submission : generator.nextSubmissions()) {
        String outcome = older.submit(submission);
        if (!outcome.startsWith(REJECTED)) {
          steps.add(new Step(submission, outcome));
        } else if (DENIAL.matcher(outcome).find()) {
          steps.add(new Step(submission, REJECTED));
        }
      }
    }
    return steps;
  }

  /**
   * Leaves out what the manual says that no warning covers: the reloads, the denials, as Hadoop 3's
   * mappings have fallbacks, and the requests for {@code root} and for {@code root.default}.
   */
  private static List<Step> coveredByWarnings(List<Step> steps) {
    return steps.stream()
        .takeWhile(step -> step.equals(steps.get(0)) || !(step.input instanceof SchedulerFile))
        .filter(
            step ->
                !(step.input instanceof Submission submission)
                    || (step.placesAnApplication()
                        && !submission.queue().matches("root(.default)?")))
        .toList();
  }

  /** With the files and the applications that led to it. Empty if there is none. */
  private static String firstDifference(
      List<Step> steps, SchedulerJvm newer, Map<String, String> settings) throws Exception {
    StringBuilder history = new StringBuilder();
    for (Step step : steps) {
      String outcome;
      if (step.input instanceof SchedulerFile file) {
        outcome = history.isEmpty() ? newer.start(file, settings) : newer.reload(file);
        history.append(file.settings()).append('\n').append(file.text());
      } else if (step.input instanceof Submission submission) {
        outcome = newer.submit(submission);
        history.append(submission).append(": ").append(outcome).append('\n');
      } else {
        outcome = newer.describe((String) step.input);
      }
      if (step.outcome.equals(REJECTED)
          ? !outcome.startsWith(REJECTED)
          : !outcome.equals(step.outcome)) {
        return "%s gave '%s' and not '%s', after%n%s"
            .formatted(
                step.input instanceof SchedulerFile ? "The last file" : step.input,
                outcome,
                step.outcome,
                history);
      }
    }
    return "";
  }

  /** A file to load, an application to submit or a queue to describe, and Hadoop 2's answer. */
  private record Step(Object input, String outcome) {
    boolean placesAnApplication() {
      return input instanceof Submission && !outcome.equals(REJECTED);
    }
  }
}
