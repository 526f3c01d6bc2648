package dev.crossfade.selector.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.selector.Homes;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.Runtimes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuntimeSelectorTest {
  private static Runtimes runtimes;
  private static RuntimeSelector selector;

  @BeforeAll
  static void findRuntimes(@TempDir Path directory) {
    Configuration conf =
        Homes.conf(
            "runtimes", "h34,h33,h27",
            "runtime.h27.home", Homes.apache(directory.resolve("a"), "2.7.3"),
            "runtime.h33.home", Homes.apache(directory.resolve("b"), "3.3.6"),
            "runtime.h34.home", Homes.apache(directory.resolve("c"), "3.4.1"));
    runtimes = Runtimes.from(new Settings(conf), Map.of());
    selector = new RuntimeSelector(runtimes);
  }

  private static ApplicationFacts job() {
    return new ApplicationFacts("alice")
        .groups(() -> List.of("staff", "data"))
        .queue("root.prod.etl")
        .name("Nightly load 7")
        .type("MAPREDUCE")
        .tags(List.of("canary"));
  }

  private static Decision decide(String policy, ApplicationFacts application) {
    return selector.decide(PolicyText.parse(policy, runtimes.names()), Holds.NONE, application);
  }

  @ParameterizedTest
  @CsvSource({
    "h33, hadoop2, , , true",
    "h33, hadoop2, FALSE, , false",
    "h33, , , , false",
    "h33, , true, , true",
    "h27, hadoop2, true, , false",
    "h33, hadoop2, true, 3.3.2, false"
  })
  void whoBorrowsLibraries(
      String runtime, String client, String asks, String own, boolean borrows) {
    ApplicationFacts application = job();
    Optional.ofNullable(client).ifPresent(application::hadoop2Client);
    Optional.ofNullable(asks).ifPresent(application::oldLibraries);
    Optional.ofNullable(own).map(HadoopVersion::of).ifPresent(application::ownHadoop);
    Decision decision = decide("default " + runtime, application);
    Optional<HadoopVersion> offered = Optional.of(HadoopVersion.of("2.7.3"));

    assertThat(RuntimeSelector.forOldJob(decision, application, offered).oldLibraries().isPresent())
        .isEqualTo(borrows);
    assertThat(RuntimeSelector.forOldJob(decision, application, Optional.empty()).oldLibraries())
        .isEmpty();
  }

  @Test
  void aMistypedRequestForLibrariesIsNamed() {
    assertThatThrownBy(() -> job().oldLibraries("yes"))
        .hasMessageContainingAll("crossfade.job.old-libraries", "neither true nor false");
    assertThatThrownBy(() -> job().hadoop2Client("2"))
        .hasMessageContainingAll("crossfade.job.client", "neither hadoop2 nor hadoop2.10");
  }

  @Test
  void forceComesBeforeTheRequestAndThatBeforeRulesAndTheDefault() {
    String rules = "default h27; use h33 when user=alice; use h34 when user=alice";

    assertThat(decide(rules + "; force h34 when tag=canary", job().request("h27")))
        .hasToString("h34 (Hadoop 3.4.1), because of the rule: force h34 when tag=canary");
    assertThat(decide(rules, job().request("h34")))
        .hasToString("h34 (Hadoop 3.4.1), because the job asked for it");
    assertThat(decide(rules, job()))
        .hasToString("h33 (Hadoop 3.3.6), because of the rule: use h33 when user=alice");
    assertThat(decide(rules, new ApplicationFacts("bob")))
        .hasToString("h27 (Hadoop 2.7.3), because it is the default");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "user=bob,alice | true",
        "user=Alice | false",
        "user=al | false",
        "group=data | true",
        "group=ops | false",
        "queue=etl | true",
        "queue=prod.etl | true",
        "queue=root.prod.* | true",
        "queue=root.test.etl | false",
        "queue=prod | false",
        "name=\"Nightly * 7\" | true",
        "name=Nightly | false",
        "name=N*7*7 | false",
        "name=*load*N* | false",
        "type=mapreduce | true",
        "type=SPARK | false",
        "tag=CANARY | true",
        "tag=can | false",
        "client=unknown | true",
        "client=2,3 | false",
        "percent=100 | true",
        "percent=0 | false",
        "user=alice tag=canary | true",
        "user=alice tag=other | false"
      })
  void eachConditionMatchesWhatItNames(String condition, boolean matches) {
    assertThat(decide("default h27; use h33 when " + condition, job()).runtime())
        .isEqualTo(matches ? "h33" : "h27");
  }

  @Test
  void aFullQueuePathMatchesASchedulerThatReportsTheLeaf() {
    assertThat(
            decide("default h27; use h33 when queue=root.prod.etl", job().queue("etl")).runtime())
        .isEqualTo("h33");
    assertThat(
            decide("default h27; use h33 when queue=root.prod.*", job().queue("adhoc")).runtime())
        .isEqualTo("h27");
  }

  @Test
  void groupsAreLookedUpOnlyForARuleThatGetsThatFar() {
    ApplicationFacts job =
        job()
            .groups(
                () -> {
                  throw new AssertionError("looked up");
                });

    assertThat(decide("default h27; use h33 when group=data user=bob", job).runtime())
        .isEqualTo("h27");
  }

  @Test
  void onlyForceOrTheJobItselfGoesBelowTheClient() {
    assertThat(decide("default h27; use h27 when user=alice", job().clientLine(3)))
        .hasToString(
            "h33 (Hadoop 3.3.6), because the default, h27, is older than its Hadoop 3 client");
    assertThat(decide("default h34; use h27 when user=alice", job().clientLine(3)).runtime())
        .isEqualTo("h34");
    assertThat(decide("default h33; force h27", job().clientLine(3)).runtime()).isEqualTo("h27");
    assertThat(decide("default h33", job().clientLine(3).request("h27")).runtime())
        .isEqualTo("h27");
    assertThatThrownBy(() -> decide("default h33", job().clientLine(4)))
        .hasMessageContaining("so is every other runtime");
  }

  @Test
  void anUnknownRequestListsTheValidNames() {
    assertThatThrownBy(() -> decide("default h27", job().request("h9\n")))
        .hasMessageEndingWith("'h9\\n'. The valid ones are: h34, h33, h27");
  }

  @Test
  void aPercentageIsItsShareOnlyGrowsAndHoldsAcrossRuns() {
    int moved = 0;
    for (int user = 0; user < 5_000; user++) {
      ApplicationFacts job = new ApplicationFacts("user" + user).name("report 2024-05-01");
      String atTen = decide("default h27; use h33 when percent=10", job).runtime();
      assertThat(
              decide("default h27; use h33 when percent=10%", job.name("report 2024-12-9"))
                  .runtime())
          .isEqualTo(atTen);
      if (atTen.equals("h33")) {
        moved++;
        assertThat(decide("default h27; use h33 when percent=10.5", job).runtime())
            .isEqualTo("h33");
      }
    }
    assertThat(moved).isBetween(440, 560);
  }

  @Test
  void aJobWithItsOwnHadoopGetsTheClosestRuntimeUnlessItChoseOneOfThatLine() {
    HadoopVersion own = HadoopVersion.of("3.3.2");

    assertThat(decide("default h34", job().ownHadoop(own)).toString())
        .startsWith("h33 (self-contained: its own Hadoop 3.3.2");
    assertThat(decide("default h27", job().ownHadoop(own).request("h34")).runtime())
        .isEqualTo("h34");
    assertThat(decide("default h27; force h27", job().ownHadoop(own)).runtime()).isEqualTo("h33");
    assertThat(decide("default h34", job().ownHadoop(HadoopVersion.of("1.2.1"))).runtime())
        .isEqualTo("h34");
  }

  private static Hold hold(String user, String name, String firstJob, String runtime) {
    long job = RecurringJob.keyOf(user, name);
    long workflow = RecurringJob.keyOf(user, firstJob);
    return new Hold(job, workflow, user, name, runtime, Hold.Cause.LINKAGE, "app_1", 1, "");
  }

  private static Holds heldOn(String runtime) {
    return Holds.NONE.with(hold("alice", "Nightly load 1", "launcher", runtime));
  }

  private static Explanation explain(String policy, Holds holds, ApplicationFacts application) {
    Explanation explanation = selector.explain(PolicyText.parse(policy), holds, application);
    assertThat(selector.decide(PolicyText.parse(policy), holds, application))
        .hasToString(explanation.decision.toString());
    return explanation;
  }

  @ParameterizedTest
  @CsvSource({
    // policy, request, parent, hold, client, and what comes of them
    "default h34; force h33, h27, h27, h27, , h33, FORCE",
    "default h34, h33, h27, h27, , h33, REQUEST",
    "default h34, , h33, h27, , h33, POLICY",
    "default h34; use h33, , , h27, , h27, HOLD",
    "default h27, , , h33, , h27, POLICY",
    "default h27, , , h27, , h27, POLICY",
    "default h34, , , retired, , h34, POLICY",
    "default h34, , , h27, 3, h34, POLICY",
    "default h34, , h27, , 3, h34, POLICY",
    "default h34, , h27, h33, 3, h33, HOLD"
  })
  void theOrderIsForceRequestParentHoldAndPolicy(
      String policy,
      String request,
      String parent,
      String held,
      Integer client,
      String runtime,
      Basis basis) {
    ApplicationFacts application = job();
    Optional.ofNullable(request).ifPresent(application::request);
    Optional.ofNullable(client).ifPresent(application::clientLine);
    if (parent != null) {
      application.parent("app_0", decide("default " + parent, job()));
    }

    Decision decision =
        explain(policy, held == null ? Holds.NONE : heldOn(held), application).decision;

    assertThat(decision.runtime()).isEqualTo(runtime);
    assertThat(decision.basis()).isEqualTo(basis);
  }

  @Test
  void aHoldMovesTheFirstJobOfItsWorkflowAndNoJobOfAnotherUser() {
    Holds holds = heldOn("h27");
    Decision launcher = explain("default h33", holds, job().name("launcher")).decision;
    ApplicationFacts sibling = job().name("export").parent("app_2", launcher);
    ApplicationFacts sameKey =
        new ApplicationFacts("bob").job(RecurringJob.keyOf("alice", "launcher"));

    assertThat(launcher).hasToString("h27 (Hadoop 2.7.3), because it is held since app_1 failed");
    assertThat(explain("default h33", holds, sibling).decision.basis()).isEqualTo(Basis.HOLD);
    assertThat(explain("default h33", holds, job().name("export")).decision.runtime())
        .isEqualTo("h33");
    assertThat(explain("default h33", holds, sameKey).decision.runtime()).isEqualTo("h33");
  }

  @Test
  void anExplanationNamesWhatWasSkippedAndWhy() {
    String policy =
        "default h34; force h9; use h33 when queue=adhoc; use h27; use h33 when tag=canary;"
            + " use h34 when user=alice; use h34 when user=bob";

    Explanation explanation = explain(policy, heldOn("h27"), job().clientLine(3));

    assertThat(explanation.decision.reason()).endsWith("use h33 when tag=canary");
    assertThat(explanation.skipped)
        .map(Object::toString)
        .containsExactly(
            "force h9: there is no runtime h9",
            "use h33 when queue=adhoc: its queue is 'root.prod.etl'",
            "use h27: h27 is older than its Hadoop 3 client",
            "the hold on h27 since app_1: h27 is older than its Hadoop 3 client",
            "use h34 when user=alice: it applies, but what decided comes first");
  }

  @Test
  void anUnpinnedApplicationGetsItsRequestThenTheFallback() {
    assertThat(selector.decideUnpinned(job().request("h33"), "fail", "a sign").runtime())
        .isEqualTo("h33");
    assertThat(selector.decideUnpinned(job(), "h27", "a sign").runtime()).isEqualTo("h27");
    assertThatThrownBy(() -> selector.decideUnpinned(job(), "fail", "a sign"))
        .hasMessageContaining("crossfade.unpinned-runtime is 'fail'");
  }
}
