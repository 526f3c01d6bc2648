package dev.crossfade.roll.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.RecordedCluster;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.Limits;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Daemons that answer with HTTP 403, among the recorded replies of real ones. */
class ForbiddingDaemonsTest {
  @Test
  void theyCanBePlannedAndStopped() throws IOException {
    try (RecordedCluster cluster = new RecordedCluster("3.3.6");
        HadoopClusterAdmin admin = adminOf(cluster)) {
      List<RollMember> both =
          List.of(
              RollMember.at(Role.RESOURCE_MANAGER, "", cluster.webAddress("resourcemanager-2")),
              RollMember.at(Role.NODE_MANAGER, "", cluster.webAddress("nodemanager-1")));
      assertThat(admin.forbidding(both)).isEmpty();
      cluster.forbid("resourcemanager-2");
      cluster.forbid("nodemanager-1");
      // The recording has no ZKFCs.
      Inventory found = admin.inventory(member -> member.role != Role.FAILOVER_CONTROLLER);
      assertThat(found.unreachable).containsOnlyKeys(both.get(0));

      ForbiddingMasters.admit(admin, found, Goal.RESTART);

      assertThat(found.unreachable).isEmpty();
      assertThat(found.members)
          .containsAll(both)
          .allMatch(member -> member.version.equals("3.3.6"));
      assertThat(admin.forbidding(both)).containsExactlyElementsOf(both);
      assertThat(admin.obstacles(both, Set.of(), Optional.empty())).isEmpty();
      assertThat(admin.downgradeObstacles(both, "2.7.3")).isEmpty();
    }
  }

  private static HadoopClusterAdmin adminOf(RecordedCluster cluster) {
    return new HadoopClusterAdmin(
        cluster.conf(),
        Stream.of(1, 2, 3).map(i -> cluster.webAddress("journalnode-" + i)).toList(),
        new Limits());
  }
}
