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

  @Test
  void anUnpinnedApplicationGetsItsRequestThenTheFallback() {
    assertThat(selector.decideUnpinned(job().request("h33"), "fail", "a sign").runtime())
        .isEqualTo("h33");
    assertThat(selector.decideUnpinned(job(), "h27", "a sign").runtime()).isEqualTo("h27");
    assertThatThrownBy(() -> selector.decideUnpinned(job(), "fail", "a sign"))
        .hasMessageContaining("crossfade.unpinned-runtime is 'fail'");
  }
}
