package dev.crossfade.cli.roll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RollReportTest {
  @Test
  void aHostsNameStaysTextInThePage(@TempDir Path directory) throws IOException {
    RollMember worker =
        RollMember.at(Role.DATA_NODE, "", "<script>" + ":50010").running("2.7.3").in("/<b>");
    Inventory cluster = new Inventory();
    cluster.members.add(worker);
    RollState state =
        new RollState(
            new Planner(Goal.UPGRADE, "3.3.6", cluster, RollMember.ROLES).plan(1, List.of()));
    state.apply(new Event(0, Event.Mark.FAILED, worker.key(), "'><img src=x>"));
    state.apply(new Event(0, Event.Mark.APPLICATION_FAILED, "application_1_0007", "<img> of bob"));

    RollReport.write(state, directory.resolve("report.html"));

    assertThat(directory.resolve("report.html"))
        .content()
        .contains("&lt;script&gt;", "application_1_0007<td>&lt;img&gt; of bob")
        .doesNotContain("<script", "<img", "<b>");
  }
}
