package dev.crossfade.it.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.it.support.NoCluster;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The check for last replicas, on each release line, with the agent and without. */
@NoCluster
class LastReplicasIT {
  @Nested
  class Agent33 extends LastReplicasContract {
    Agent33() {
      super("3.3.6", true);
    }

    @Test
    @Tag("extended")
    void aSurplusReplicaCountsOnceEveryDeletionMustHaveBeenReported() throws IOException {
      keepSurplusThroughAFailover();

      await()
          .atMost(Duration.ofMinutes(3))
          .pollInterval(Duration.ofSeconds(5))
          .until(() -> rollAsks(a).isEmpty());

      assertThat(replicationOf("surplus")).isEqualTo(2);
    }
  }

  @Nested
  class Stock27 extends LastReplicasContract {
    Stock27() {
      super("2.7.3", false);
    }
  }

  @Nested
  @Tag("extended")
  class Agent27 extends LastReplicasContract {
    Agent27() {
      super("2.7.3", true);
    }
  }

  @Nested
  @Tag("extended")
  class Agent277 extends LastReplicasContract {
    Agent277() {
      super("2.7.7", true);
    }
  }

  @Nested
  @Tag("extended")
  class Agent210 extends LastReplicasContract {
    Agent210() {
      super("2.10.2", true);
    }
  }

  @Nested
  @Tag("extended")
  class Agent34 extends LastReplicasContract {
    Agent34() {
      super("3.4.1", true);
    }
  }

  @Nested
  @Tag("extended")
  class Agent35 extends LastReplicasContract {
    Agent35() {
      super("3.5.0", true);
    }
  }

  @Nested
  @Tag("extended")
  class Stock277 extends LastReplicasContract {
    Stock277() {
      super("2.7.7", false);
    }
  }

  @Nested
  @Tag("extended")
  class Stock210 extends LastReplicasContract {
    Stock210() {
      super("2.10.2", false);
    }
  }

  @Nested
  @Tag("extended")
  class Stock33 extends LastReplicasContract {
    Stock33() {
      super("3.3.6", false);
    }
  }

  @Nested
  @Tag("extended")
  class Stock35 extends LastReplicasContract {
    Stock35() {
      super("3.5.0", false);
    }
  }
}
