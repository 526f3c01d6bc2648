package dev.crossfade.selector.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IneffectiveRulesTest {
  private static final Map<String, Integer> LINES = Map.of("h2", 2, "h3", 3);

  private static IneffectiveRules examine(String rules) {
    return new IneffectiveRules(PolicyText.parse("default h2;" + rules), LINES.keySet(), LINES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "use h3 when queue=etl; use h2 when queue=etl user=a | 'use h3 when queue=etl' comes first",
        "use h3 when name=a*; use h2 when name=ab*c | never",
        "use h3 when queue=etl; use h2 when queue=root.prod.etl | never",
        "use h3 when type=spark; use h2 when type=SPARK | never",
        "use h3 when user=a; use h3 when user=b; use h2 when user=a,b | come first",
        "use h3 when percent=30; use h2 when percent=10 user=a | never",
        "use h3 when percent=100; use h2 when user=a | never",
        "use h3 when user=a; force h2 when user=* | 'force h2 when user=*' comes first",
        "force h3; force h2 when user=a | 'force h3' comes first",
        "use h2 when user=a; use h3 when user=a tag=b | at most for jobs from Hadoop 3 clients",
        "use h3 when percent=0 | 0 percent",
        "use h2 when client=3 | only 'force' overrules",
        "use h3 when type=SPARK client=2 | only a MapReduce job's client",
        "force h9; use h3 | there is no runtime h9",
        "use h3 when percent=10; use h2 when percent=30 |",
        "use h3 when percent=30; use h2 when user=a |",
        "use h3 when user=a; use h2 when user=a,b |",
        "use h3 when user=a; use h2 when user=A |",
        "use h3 when tag=*; use h2 when user=a |",
        "use h3 when queue=root.prod.etl; use h2 when queue=etl |",
        "use h3; force h2 when user=a |",
        "use h2; use h3 when client=3 |"
      })
  void aRuleThatDecidesNothingIsFound(String rules, String fault) {
    List<String> faults = List.copyOf(examine(rules).ofRules().values());

    if (fault == null) {
      assertThat(faults).isEmpty();
    } else {
      assertThat(faults).singleElement().asString().contains(fault);
    }
  }

  @Test
  void soIsADefaultThatARuleReplaces() {
    assertThat(examine("force h3").ofDefault())
        .contains("never takes effect, because 'force h3' comes first");
    assertThat(examine("force h2").ofDefault()).isEmpty();
    assertThat(examine("use h3 when percent=99").ofDefault()).isEmpty();
  }

  @Test
  void aRuleIsFoundAmongThousandsThatShareACondition() {
    StringBuilder rules = new StringBuilder();
    for (int i = 0; i < 500; i++) {
      rules.append("use h3 when user=etl name=job").append(i).append("-*;");
    }

    assertThat(examine(rules + "use h2 when user=etl name=job499-a").ofRules()).hasSize(1);
  }

  @Test
  void noQueueEscapesAPatternThatIsSaidToCoverAnother() {
    List<String> queues = new ArrayList<>();
    for (String path : List.of("a", "b", "ab", "a.a", "a.b", "b.a", "ab.a", "b.ab", "a.b.a")) {
      queues.addAll(List.of(Glob.leafOf(path), "root." + path));
    }
    List<String> patterns = new ArrayList<>();
    for (String path : List.of("a", "*", "a*", "*a", "a.b", "a.*", "*.a", "a*.a", "b.a*", "*.*")) {
      patterns.addAll(List.of(path, "root." + path));
    }
    for (String broader : patterns) {
      for (String narrower : patterns) {
        Optional<String> escaping =
            queues.stream()
                .filter(it -> Glob.matchesQueue(narrower, it) && !Glob.matchesQueue(broader, it))
                .findFirst();
        if (Glob.coversQueues(broader, narrower)) {
          assertThat(escaping).as(broader + " covers " + narrower).isEmpty();
        }
      }
    }
  }
}
