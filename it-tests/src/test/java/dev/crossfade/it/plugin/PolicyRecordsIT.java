package dev.crossfade.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.jobs.history.SampleRecords;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.RecordColumn;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code crossfade policy} on a state directory alone, while the ResourceManager is down. */
@NoCluster
@Tag("extended")
class PolicyRecordsIT {
  private static final String ID = "application_1700000000000_000";

  /** Bound, but it does not listen. */
  private final Socket resourceManager = new Socket();

  @TempDir private Path directory;
  private Path state;

  @BeforeEach
  void reservePort() throws IOException {
    resourceManager.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    state = Files.createDirectory(directory.resolve("state"));
  }

  @AfterEach
  void freePort() throws IOException {
    resourceManager.close();
  }

  private Cli policy(String... arguments) throws Exception {
    String address = "localhost:" + resourceManager.getLocalPort();
    List<String> all = new ArrayList<>(List.of("policy"));
    all.addAll(List.of(arguments));
    all.add("--conf=" + directory);
    Files.writeString(directory.resolve("core-site.xml"), "<configuration/>");
    Hadoops.PLUGIN.settings().forEach((key, value) -> all.add("-D" + key + "=" + value));
    all.add("-Dcrossfade.runtimes=hadoop2,hadoop3,later");
    all.add("-Dcrossfade.runtime.later.home=" + Hadoops.release("3.4.1").home());
    all.add("-Dcrossfade.state-dir=" + state.toUri());
    all.add("-Dyarn.resourcemanager.address=" + address);
    all.add("-Dyarn.resourcemanager.webapp.address=" + address);
    return Cli.run(all.toArray(String[]::new));
  }

  @Test
  void revisionsKeepTheirCommentsAndCanBeGoneBackTo() throws Exception {
    Files.createDirectory(state.resolve("policy"));
    Files.writeString(
        state.resolve("policy/000001"),
        "format 1\ndefault hadoop2\n# OPS-7\nuse hadoop3 when user=a|b\nuse retired when tag=x\n");

    assertThat(policy("set", "--rule", "use hadoop3 when user=c|d").fail()).contains("user=c,d");
    assertThat(policy("set", "--remove-rule", "use hadoop3").fail()).contains("has no rule");
    Cli forced = policy("set", "--rule", "force hadoop2 # for now", "--reason", "outage\nat 3");
    assertThat(forced.succeed()).contains("# OPS-7", "use retired", "+ force hadoop2 # for now");
    assertThat(forced.err())
        .contains(
            "'force hadoop2' comes first",
            "user='a|b' cannot match",
            "there is no runtime retired",
            "revision 2 is not confirmed on any node");
    assertThat(policy("withdraw", "--reason", "done", "--require-all").fail())
        .contains("revision 3 is not confirmed");
    assertThat(policy("revert").succeed()).contains("Published revision 4", "# for now");
    assertThat(policy("revert", "9").fail()).contains("there is no revision 9");
    assertThat(policy("history").succeed())
        .containsSubsequence(
            "Revision 4, ",
            " by " + System.getProperty("user.name") + ": Back to revision 2",
            ": done\n  It withdrew the policy.",
            ": outage\\nat 3\n  + force hadoop2 # for now\nRevision 1, ");
    assertThat(policy("show", "--revision", "1").succeed())
        .contains("# OPS-7")
        .doesNotContain("force");
  }

  @Test
  void theRecordsTellWhatHappenedWhatWouldMoveAndWhereToHoldAJob() throws Exception {
    SampleRecords records = new SampleRecords(state);
    Instant now = Instant.now();
    records.add("etl", "launcher 1", "hadoop2", now.minusSeconds(90));
    records.add("etl", "launcher 2", "later", now);
    records.add("etl", "load 1", "hadoop2", now.minusSeconds(90));
    SampleRecords.fail(records.add("etl", "load 2", "later", now), SampleRecords.LINKAGE)
        .set(RecordColumn.REASON, "it follows the job that submitted it")
        .set(RecordColumn.POLICY_REVISION, 1)
        .set(RecordColumn.PARENT, ID + 2)
        .set(RecordColumn.WORKFLOW, RecurringJob.format(RecurringJob.keyOf("etl", "launcher ")));
    records.add("bob", "asks", "later", now).set(RecordColumn.BASIS, Basis.REQUEST);
    records.add("bob", "stale", "retired", now).set(RecordColumn.BASIS, Basis.REQUEST);
    records.write();
    policy("set", "--default", "later").succeed();

    assertThat(
            policy("set", "--rule", "use hadoop3 when name=launcher*,asks", "--dry-run").succeed())
        .contains("would move", "launcher #", "load #")
        .doesNotContainPattern("bob.*asks");
    assertThat(policy("explain", ID + 4).succeed())
        .contains("ran on later", "under revision 1", "FAILED: java.lang.NoSuchMethodError");

    assertThat(policy("hold", ID + 4).succeed()).contains("'load #' of etl is held on hadoop2");
    assertThat(policy("explain", "--user=etl", "--name=launcher 3").succeed())
        .contains("run on hadoop2", "an operator has held it since " + ID + 4);
    assertThat(policy("hold", ID + 5).fail()).contains("no effect", "the job asked for it");
    assertThat(policy("holds").succeed())
        .containsSubsequence("hadoop3", "asks", "hadoop2", "load #");
    Path shown = Files.writeString(directory.resolve("shown"), policy("show").succeed());
    assertThat(shown).content().contains("#: Holds: 2");
    assertThat(policy("set", "--file", shown.toString()).succeed()).contains("already says this");

    assertThat(policy("release", ID + 1).succeed()).contains("'load #' of etl is no longer held");
    assertThat(policy("release", ID + 1).fail()).contains("nor its workflow is held");
    Files.move(state.resolve("records"), directory.resolve("expired"));
    assertThat(policy("release", ID + 5).succeed()).contains("'asks' of bob");
    assertThat(policy("explain", ID + 5).fail()).contains("it has no record");
  }
}
