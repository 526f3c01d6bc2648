package dev.crossfade.it.schedulers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.monitoring.SitePlugins;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may submit to a queue, with an authorizer that a site built for Hadoop 2.7. */
@NoCluster
@Tag("extended")
class OldAuthorizersIT {
  private static final String EXTENDING = "SitePlugins$ExtendedAuthorizer";
  private static final String WRAPPING = "SitePlugins$Authorizer";
  private static final String[] BY_THE_FILE = {"alice", "j.doe"};

  private static final SchedulerFile CAPACITY =
      capacity(
          Map.of(
              "queues", "etl",
              "acl_submit_applications", "nobody",
              "acl_administer_queue", "nobody",
              "etl.capacity", "100",
              "etl.acl_submit_applications", "alice,j.doe",
              "etl.acl_administer_queue", "nobody"));

  private static final SchedulerFile FAIR =
      SchedulerFile.fair(
          """
          <allocations>
            <queue name="root">
              <aclSubmitApps>nobody</aclSubmitApps>
              <aclAdministerApps>nobody</aclAdministerApps>
              <queue name="etl"><aclSubmitApps>alice,j.doe</aclSubmitApps></queue>
            </queue>
          </allocations>
          """);

  @TempDir Path directory;
  private Path plugins;

  @BeforeEach
  void build() throws IOException {
    plugins = SitePlugins.build(directory);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6", "3.4.1", "3.5.0"})
  void itDecidesForTheCapacitySchedulerAndTheFileForTheFairOne(String version) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory.resolve("manager"))) {
      SchedulerJvm jvm = SchedulerJvm.start(sandbox, version, client -> client.addJar(plugins));

      for (String authorizer : List.of(EXTENDING, WRAPPING)) {
        assertThat(admitted(jvm, CAPACITY, authorizer))
            .as(authorizer)
            .containsExactly("alice", "bob", "carol");
        assertThat(admitted(jvm, FAIR, authorizer)).as(authorizer).containsExactly(BY_THE_FILE);
      }
    }
  }

  @Test
  void withoutThePatchASubclassIsBypassed() throws Exception {
    String off = Hadoops.AGENT + "=off=daemon-plugins";
    try (Sandbox sandbox = Sandbox.in(directory.resolve("manager"))) {
      SchedulerJvm jvm =
          SchedulerJvm.start(sandbox, "3.3.6", client -> client.addJar(plugins).addJavaOption(off));

      assertThat(admitted(jvm, CAPACITY, EXTENDING)).containsExactly(BY_THE_FILE);
    }
  }

  private static List<String> admitted(SchedulerJvm jvm, SchedulerFile file, String authorizer)
      throws Exception {
    assertThat(jvm.start(file, Map.of("yarn.authorization-provider", authorizer))).isEmpty();
    List<String> users = new ArrayList<>();
    for (String user : Submission.USERS) {
      String outcome = jvm.submit(new Submission(user, "etl"));
      if (outcome.startsWith(SchedulerJvm.REJECTED)) {
        assertThat(outcome).containsAnyOf("cannot submit", "does not have permission");
      } else {
        users.add(user);
      }
    }
    return users;
  }

  private static SchedulerFile capacity(Map<String, String> ofRoot) {
    StringBuilder text = new StringBuilder("<configuration>");
    ofRoot.forEach(
        (key, value) ->
            text.append(
                "<property><name>yarn.scheduler.capacity.root.%s</name><value>%s</value></property>"
                    .formatted(key, value)));
    return new SchedulerFile(false, text + "</configuration>", Map.of(), List.of());
  }
}
