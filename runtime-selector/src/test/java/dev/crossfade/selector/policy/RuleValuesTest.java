package dev.crossfade.selector.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleValuesTest {
  /** As a node reads it, which must never fail for these. */
  private static Rule rule(String conditions) {
    return PolicyText.parseRules("use h3 when " + conditions).get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      value = {
        "user=billing@EX.COM => as in user=billing.",
        "user=hive/host@EX.COM => as in user=hive.",
        "user=*@EX.COM => short name",
        "user=a|b => as in user=a,b",
        "queue=(a|b) => as in queue=a,b",
        "tag=\"a, b\" => as in tag=a,b",
        "user=!bob => cannot be negated",
        "user=etl? => only wildcard",
        "group=team[0-9] => only wildcard",
        "queue=etl% => only wildcard",
        "user=\"bob \" => spaces",
        "queue=root.prod. => dots between",
        "queue=root/prod => dots between",
        "type=\"Apache Flink Session Cluster\" => first 20 characters",
        "tag=d\u00e9j\u00e0 => only ASCII"
      })
  void aValueThatCannotMatchComesWithItsFix(String condition, String fix) {
    assertThat(RuleValues.mistakesIn(rule(condition))).singleElement().asString().contains(fix);
  }

  @Test
  void unusualValuesThatCanMatchPass() {
    Rule rule =
        rule(
            "user=host$,a.b-c,billing*EX.COM group=\"domain users@ex.com\",EX\\a^b queue=root.*"
                + " name=\"select a || b, c?*\" type=\"Apache Flink\" tag=oozie:a/b percent=5%");

    assertThat(RuleValues.mistakesIn(rule)).isEmpty();
    assertThat(RuleValues.doubtsAbout(rule)).isEmpty();
  }

  @Test
  void aNameThatLooksLikeARegularExpressionIsOnlyDoubted() {
    Rule rule = rule("name=a|b,nightly.*,^load");

    assertThat(RuleValues.mistakesIn(rule)).isEmpty();
    assertThat(RuleValues.doubtsAbout(rule)).hasSize(3);
  }
}
