package dev.crossfade.it.plugin;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.MixedNodes;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.it.support.SideBySide;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code crossfade policy}, against real nodes. */
class PolicyCommandIT extends MixedNodes {
  @Override
  protected void configure() throws IOException {
    // Published files must be readable whatever the site's umask.
    sandbox.set("fs.permissions.umask-mode", "077");
  }

  /** The revision that earlier tests have left. */
  private long base;

  @BeforeEach
  void findBase() throws IOException {
    base = publishedPolicy().revision();
  }

  private String fileOf(long revision) {
    return "/crossfade/policy/%06d".formatted(revision);
  }

  private Cli policy(String... arguments) throws Exception {
    return Cli.policy(oldNode, arguments);
  }

  @Test
  void setIsIdempotentAndADryRunChangesNothing() throws Exception {
    String[] change = {"set", "--rule", "use hadoop3 when queue=etl", "--percent", "hadoop3=10"};

    assertThat(policy("set", "--default", "hadoop3", "--dry-run").succeed())
        .contains("+ default hadoop3", "Dry run");
    assertThat(policy("show").succeed()).contains("Nothing usable is published", "default hadoop2");
    assertThat(policy(change).succeed()).contains("Published revision " + (base + 1) + ".\n");
    assertThat(policy(change).succeed())
        .startsWith("Revision " + (base + 1) + " already says this.");
    assertThat(
            policy("set", "--percent", "hadoop3=50", "--rule", "force hadoop2 when user=bob")
                .succeed())
        .isEqualTo(
            """
              format 1
              default hadoop2
              use hadoop3 when queue=etl
            + force hadoop2 when user=bob
            + use hadoop3 when percent=50
            - use hadoop3 when percent=10
            Published revision %d.
            It is in use on 2 of 2 live nodes.
            """
                .formatted(base + 2));

    Path shown =
        Files.writeString(sandbox.directory().resolve("shown.policy"), policy("show").succeed());
    assertThat(policy("set", "--file", shown.toString()).succeed())
        .startsWith("Revision " + (base + 2) + " already");
    assertThat(hdfs.getFileStatus(path(fileOf(base + 2))).getPermission()).hasToString("rw-r--r--");

    assertThat(policy("withdraw").succeed()).startsWith("Published revision " + (base + 3));
    assertThat(publishedPolicy().policy()).isEmpty();
  }

  @Test
  void setRefusesBadInputBeforeItPublishes() throws Exception {
    Path file =
        Files.writeString(
            sandbox.directory().resolve("bad.policy"),
            "default hadoop3\nuse hadoop3 when colour=red\n");

    SideBySide.run(
        () ->
            assertThat(policy("set", "--default", "hadoop4").fail())
                .contains("valid ones are: hadoop2, hadoop3"),
        () ->
            assertThat(policy("set", "--percent", "hadoop3=110").fail()).contains("from 0 to 100"),
        () ->
            assertThat(policy("set", "--file", file.toString()).fail())
                .contains(file + ": line 2: 'colour'"),
        () -> assertThat(policy("set", "--file", "/no/such/file").fail()).contains("/no/such/file"),
        () -> assertThat(Cli.run("policy", "show").fail()).contains("--conf or HADOOP_CONF_DIR"));
    assertThat(publishedPolicy().revision()).isEqualTo(base);
  }

  @Test
  void aBadPublishedPolicyIsRefusedAndTheLastGoodOneStays() throws Exception {
    policy("set", "--rule", "use hadoop3 when name=good").succeed();
    Supplier<ContainerSpec> job =
        () -> new ContainerSpec().with(application -> application.setApplicationName("good"));
    awaitBothDecide(job, "name=good");

    try (OutputStream out = hdfs.create(path(fileOf(base + 2)))) {
      out.write("default hadoop9\n".getBytes(UTF_8));
    }
    // This one has only the state directory to go by.
    newNode.restart();

    await()
        .until(
            () -> {
              for (ScriptedAppMaster application : oneOnEachNode(job)) {
                application.master().assertRanOn(Hadoops.NEW);
                application.kill();
              }
              return oldNode.log().contains("unknown runtime 'hadoop9'")
                  && newNode.log().contains("unknown runtime 'hadoop9'");
            });
    Cli shown = policy("show");
    assertThat(shown.fail()).contains(fileOf(base + 2), "hadoop9");
    assertThat(shown.out()).contains("# Revision " + (base + 1), "name=good");
    assertThat(policy("set", "--default", "hadoop2").succeed())
        .contains("Published revision " + (base + 3));
  }

  @Test
  void explainTellsWhatAnApplicationHasAndWhatOneWouldGet() throws Exception {
    policy("set", "--rule", "use hadoop3 when queue=etl,default group=data").succeed();
    ScriptedAppMaster running = yarn.submit(ContainerSpec.requesting("hadoop3"));
    running.master();
    ScriptedAppMaster waiting = yarn.submit(new ContainerSpec().unmanaged());

    SideBySide.run(
        () ->
            assertThat(
                    policy("explain", running.id().toString().replace("application", "job"))
                        .succeed())
                .isEqualTo(
                    running.id()
                        + " is pinned to hadoop3 (Hadoop 3.3.6), because the job asked for it.\n"),
        () ->
            assertThat(policy("explain", waiting.id().toString(), "--group", "data").succeed())
                .contains("has not started. It would run on hadoop3"),
        () ->
            assertThat(
                    policy("explain", "--user", "bob", "--group", "data", "--queue", "root.etl")
                        .succeed())
                .contains(
                    "hadoop3 (Hadoop 3.3.6), because of the rule: use hadoop3 when group=data"
                        + " queue=etl,default"),
        () ->
            assertThat(policy("explain", "--user", "bob", "--client", "3").succeed())
                .contains("hadoop3", "older than its Hadoop 3 client"),
        () -> assertThat(policy("explain", "application_1_0001").fail()).contains("does not know"));
  }
}
