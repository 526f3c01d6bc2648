package dev.crossfade.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.api.Test;

class MoveRulesTest {
  private static JobResult result(Verdict verdict, String user, String name) {
    ApplicationReport report = Records.newRecord(ApplicationReport.class);
    report.setApplicationId(ApplicationId.newInstance(1, 1));
    report.setUser(user);
    report.setName(name);
    JobResult result = new JobResult(name);
    result.verdict = verdict;
    result.leader =
        new Run("old", 0, false, 1, "", List.of(new Run.Application(report, Optional.empty())));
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
            twin,
            result(Verdict.DIFFERENT, "bob", "load all"));
    assertThat(MoveRules.of(results, "new"))
        .containsExactly(
            "use new when user=ann name=\"load * step 2\"",
            "use new when user=ann name=\"say \\\"hi\\\";*force old\"");
    assertThat(twin.notes).singleElement().asString().contains("no rule");
  }
}
