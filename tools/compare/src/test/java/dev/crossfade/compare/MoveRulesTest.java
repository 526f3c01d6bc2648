package dev.crossfade.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.Provenance;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoveRulesTest {
  private static final Map<String, String> VERSIONS =
      Map.of("old", "2.7.3", "new", "3.3.6", "java17", "3.3.6");
  private static final List<String> LISTED = List.of("new", "java17", "old");

  private static Run run(String runtime, Basis basis, String reason, String user, String name) {
    ApplicationReport report = Records.newRecord(ApplicationReport.class);
    report.setApplicationId(ApplicationId.newInstance(1, 1));
    report.setUser(user);
    report.setName(name);
    Decision decision =
        new Decision(runtime, HadoopVersion.of(VERSIONS.get(runtime)), null, reason)
            .with(basis, Provenance.UNKNOWN);
    List<Run.Application> own = List.of(new Run.Application(report, Optional.of(decision)));
    return new Run(runtime, basis != Basis.REQUEST, 0, false, 1, "", own);
  }

  private static JobResult result(Verdict verdict, String user, String name) {
    JobResult result = new JobResult(name);
    result.verdict = verdict;
    result.leader = run("old", Basis.POLICY, "it is the default", user, name);
    result.shadow = run("new", Basis.REQUEST, "", user, name);
    return result;
  }

  @Test
  void aRuleCoversLaterRunsAndNoJobThatMustStay() {
    JobResult twin = result(Verdict.MATCHED, "bob", "load 2024-05-01");
    List<JobResult> results =
        List.of(
            result(Verdict.MATCHED, "ann", "load 2024-05-01 step 2"),
            result(Verdict.MATCHED, "ann", "say \"hi\";\nforce old"),
            result(Verdict.MATCHED, "ann", "20240501"),
            result(Verdict.MATCHED, "cy@EX.COM", "sum"),
            twin,
            result(Verdict.DIFFERENT, "bob", "load all"));
    assertThat(new MoveRules(results, LISTED, Optional.of("old")).rules())
        .containsExactly(
            "use new when user=ann name=\"load * step 2\"",
            "use new when user=ann name=\"say \\\"hi\\\";*force old\"",
            "use new when user=cy*EX.COM name=sum");
    assertThat(twin.notes).singleElement().asString().contains("no rule");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # default | leader | basis   | rule                      | shadow | verdict   | moves to | note
          new       | new    | POLICY  |                           | old    | MATCHED   |          | already runs on new
          old       | new    | POLICY  | use new when percent=10   | old    | MATCHED   |          | already runs on new
          old       | new    | CLIENT  |                           | old    | MATCHED   |          | already runs on new
          java17    | java17 | POLICY  |                           | new    | MATCHED   |          | already runs on java17
          new       | new    | POLICY  |                           | java17 | MATCHED   | java17   |
          old       | new    | REQUEST |                           | old    | MATCHED   | new      |
          new       | new    | REQUEST |                           | old    | MATCHED   |          | new is the default
          new       | old    | REQUEST |                           | new    | MATCHED   |          | new is the default
          new       | old    | POLICY  | use old when percent=10   | new    | MATCHED   | new      |
          new       | old    | POLICY  | use old when user=ann     | new    | MATCHED   |          | before it: use new when user=ann name=load
          new       | old    | HOLD    |                           | new    | MATCHED   |          | policy release application_1_0001
          new       | new    | POLICY  |                           | old    | DIFFERENT |          | policy hold application_1_0001
          old       | old    | POLICY  |                           | new    | DIFFERENT |          |
          """)
  void theAdviceLeadsToTheNewerRuntimeAndTakesEffect(
      String policyDefault,
      String leader,
      Basis basis,
      String rule,
      String shadow,
      Verdict verdict,
      String movesTo,
      String note) {
    JobResult result = new JobResult("load");
    result.verdict = verdict;
    result.leader = run(leader, basis, rule == null ? "" : "of the rule: " + rule, "ann", "load");
    result.shadow = run(shadow, Basis.REQUEST, "", "ann", "load");

    assertThat(new MoveRules(List.of(result), LISTED, Optional.of(policyDefault)).rules())
        .isEqualTo(
            movesTo == null ? List.of() : List.of("use " + movesTo + " when user=ann name=load"));
    if (note == null) {
      assertThat(result.notes).isEmpty();
    } else {
      assertThat(result.notes).singleElement().asString().contains(note);
    }
  }
}
