package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.checks.doctor.Finding;
import dev.crossfade.checks.doctor.FindingType;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Doctor names the NodeManager's variables that a Hadoop 2 job will not find on Hadoop 3. */
class DoctorVariablesTest extends CorrectSite {
  private static final String ID = "container-variable";

  @Test
  void whatOnlyOneVersionExportsIsNamedWithoutItsValue() throws IOException {
    append(
        "yarn-env.sh",
        """
        export SITE_DATA=/srv/lookup
        if declare -F hadoop_deprecate_envvar; then
          export VAULT_ADDR=hunter2
          unexported=1
        else
          export ORACLE_HOME=/opt/oracle
        fi
        """);

    assertThat(assertOnly(ID, "only on Hadoop 2: ORACLE_HOME.", "on Hadoop 2: VAULT_ADDR."))
        .hasSize(2)
        .noneMatch(finding -> finding.toString().contains("hunter2"));
  }

  @Test
  void aSecretReachesJobsOnANewNodeOnlyThroughTheWhitelist() throws IOException {
    append("hadoop-env.sh", "export SITE_DATA=/srv/lookup DB_PASSWORD=hunter2");
    assertOnly(ID, "add later: DB_PASSWORD.", "yarn.nodemanager.env-whitelist");

    set("yarn.nodemanager.env-whitelist=JAVA_HOME,DB_PASSWORD");
    assertThat(examine(conf).all()).isEmpty();
  }

  @Test
  void soDoesAnyVariableUnderTheLinuxExecutor() throws IOException {
    append("hadoop-env.sh", "export SITE_DATA=/srv/lookup TMPDIR=/scratch");
    set("yarn.nodemanager.container-executor.class=dev.crossfade.yarn.LinuxRuntimeExecutor");

    List<Finding> found = examine(conf).all();

    assertThat(found)
        .filteredOn(Finding::id, FindingType.CONTAINER_VARIABLE)
        .singleElement()
        .asString()
        .contains("add later: SITE_DATA.");
  }
}
