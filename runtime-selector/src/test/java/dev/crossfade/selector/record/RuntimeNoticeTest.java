package dev.crossfade.selector.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.Homes;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.Provenance;
import dev.crossfade.selector.record.RuntimeNotice.Framework;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.Runtimes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuntimeNoticeTest {
  private static Runtimes runtimes;

  @BeforeAll
  static void findRuntimes(@TempDir Path directory) {
    Settings settings =
        new Settings(
            Homes.conf(
                "runtimes", "new,newer,old",
                "runtime.old.home", Homes.apache(directory.resolve("a"), "2.7.3"),
                "runtime.new.home", Homes.apache(directory.resolve("b"), "3.3.6"),
                "runtime.newer.home", Homes.apache(directory.resolve("c"), "3.4.1")));
    runtimes = Runtimes.from(settings, Map.of());
  }

  private static RuntimeNotice notice(String runtime, Basis basis, String own, String reason) {
    HadoopVersion shipped = own == null ? null : HadoopVersion.of(own);
    return new RuntimeNotice(
        "application_1_0001",
        new Decision(runtime, runtimes.get(runtime).version(), shipped, reason)
            .with(basis, Provenance.UNKNOWN));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          new | POLICY  |       | MAPREDUCE | on old (Hadoop 2.7.3), submit it with -Dcrossfade.job.runtime=old.
          old | HOLD    |       | TEZ       | on newer (Hadoop 3.4.1), add CROSSFADE_RUNTIME=newer to tez.am.launch.env.
          new | REQUEST |       | MAPREDUCE | =old, and without CROSSFADE_RUNTIME in its environment.
          new | REQUEST |       | SPARK     | --conf spark.yarn.appMasterEnv.CROSSFADE_RUNTIME=old.
          new | FORCE   |       | MAPREDUCE | operators, as a force rule overrides what a job asks for.
          new | FORCE   | 3.3.2 | SPARK     | change the Hadoop jars that it ships.
          """)
  void itAdvisesWhatWouldHelp(
      String runtime, Basis basis, String own, Framework framework, String advice) {
    assertThat(notice(runtime, basis, own, "of this").text(runtimes.oldestFirst(), framework))
        .startsWith("Crossfade: application_1_0001 ran on the runtime " + runtime + " (Hadoop ")
        .contains("), because of this. ")
        .endsWith(advice);
  }

  @Test
  void withOneRuntimeThereIsNothingToChoose() {
    RuntimeNotice notice = notice("new", Basis.POLICY, null, "it is the default");

    assertThat(notice.text(List.of(runtimes.get("new")), Framework.OTHER))
        .endsWith("because it is the default.");
  }

  @Test
  void aReasonStaysOneShortLineAndIsNeverTheCause() {
    String reason = "%s\nCaused by: java.lang.NoSuchMethodError: held ".repeat(100);
    String text =
        notice("new", Basis.REQUEST, null, reason)
            .text(runtimes.oldestFirst(), Framework.MAPREDUCE);

    assertThat(text).hasLineCount(1).hasSizeLessThan(500);
    assertThat(FailureCause.in(text)).isEmpty();
    assertThat(FailureCause.in(text + "\nOut of input").orElseThrow()).hasToString("Out of input");
  }
}
