package dev.crossfade.it.yarn;

import static dev.crossfade.it.support.StorageBean.awaitCanGoBack;
import static dev.crossfade.it.support.StorageBean.awaitCannotGoBack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Labels;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.sandbox.Daemon;
import java.util.Objects;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A ResourceManager starts on Hadoop 3 without the agent, then with it, and ends on Hadoop 2. */
@Tag("extended")
class ManagerRepairIT {
  @Nested
  class MainPair extends Repairs {
    MainPair() {
      super(Hadoops.OLD, Hadoops.NEW);
    }

    @Test
    void whatCannotBeRepairedIsNamed() throws Exception {
      Daemon manager = startAlone(older);
      manager.javaOptions(Hadoops.AGENT).upgradeTo(newer);
      manager.javaOptions().restart();
      await().ignoreExceptions().until(yarn::nodes, Objects::nonNull);
      Labels.add(yarn, "shared", false);
      ScriptedAppMaster retried = runFourAttempts();
      await().until(() -> manager.log().contains("Removing info for attempt"));

      manager.javaOptions(Hadoops.AGENT).restart();

      awaitCannotGoBack(manager, "would make the node label shared exclusive");
      awaitCannotGoBack(manager, "-remove-application-from-state-store " + retried.id());
      assertRunning(retried, 4);
    }
  }

  @Nested
  class From27To35 extends Repairs {
    From27To35() {
      super(Hadoops.OLD, Hadoops.release("3.5.0"));
    }
  }

  @Nested
  class NewestPair extends Repairs {
    NewestPair() {
      super(Hadoops.release("2.10.2"), Hadoops.release("3.4.1"));
    }
  }

  abstract static class Repairs extends ManagerCluster {
    Repairs(Distribution older, Distribution newer) {
      super(older, newer);
    }

    @Test
    void aMarkedStoreIsRepairedAfterAStartWithoutTheAgent() throws Exception {
      Daemon manager = sandbox.add(MANAGER, older).javaOptions(Hadoops.AGENT);
      start(newer);

      assertRepaired(manager);
    }

    @Test
    void anUnmarkedStoreIsRepairedWhenAnOldNodeRegisters() throws Exception {
      assertRepaired(startAlone(older));
    }

    private void assertRepaired(Daemon manager) throws Exception {
      manager.javaOptions().upgradeTo(newer);
      await().ignoreExceptions().until(yarn::nodes, Objects::nonNull);
      ScriptedAppMaster byPath = yarn.submit(byPath());
      byPath.master();
      ScriptedAppMaster ended = end();

      manager.javaOptions(Hadoops.AGENT).restart();
      assertThat(older.version()).startsWith(awaitCanGoBack(manager) + ".");
      manager.javaOptions().downgradeTo(older);

      assertThat(statusOf(ended)).isNotEqualTo(FinalApplicationStatus.FAILED);
      assertThat(statusOf(byPath)).isEqualTo(FinalApplicationStatus.UNDEFINED);
      assertThat(byPath.master().isAlive()).isTrue();
    }
  }
}
