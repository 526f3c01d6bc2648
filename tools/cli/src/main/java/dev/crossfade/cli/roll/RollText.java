package dev.crossfade.cli.roll;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cluster.message.Listing;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.plan.Step;
import dev.crossfade.roll.run.Durations;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Plans and states, for a person and as JSON. */
final class RollText {
  private static final int NAMES_SHOWN = 10;

  private RollText() {}

  static void printPlan(RollPlan plan, Limits limits, PrintWriter out) {
    String phase = "";
    for (Step step : plan.steps) {
      if (!step.phase.equals(phase)) {
        phase = step.phase;
        out.println(Printable.line(phase));
      }
      out.printf("%6d  %s%n", step.number, Printable.line(step.toString()));
    }
    printIfAny("Dead, and left as they are", plan.dead, out);
    printIfAny("Unreachable, and left as they are", plan.unreachable, out);
    plan.notes.forEach(note -> out.println(Printable.line(note)));
    if (plan.onlyRecovers) {
      out.println("The workers are unknown until these masters are back. A second roll follows.");
    }
    out.printf(
        "%s%s: %d restarts in %d steps, about %s at %s a restart.%n",
        plan.goal,
        plan.version.isEmpty() ? "" : " to " + plan.version,
        plan.members().size(),
        plan.steps.size(),
        Durations.format(new RollState(plan).timeLeft(limits.restart)),
        Durations.format(limits.restart));
  }

  /** With each daemon's arguments, for a site that does the restarts itself. */
  static Object planAsJson(RollPlan plan, Limits limits) {
    ObjectNode json = Json.mapper().valueToTree(plan);
    for (Step step : plan.steps) {
      for (int i = 0; i < step.members.size(); i++) {
        ((ObjectNode) json.path("steps").path(step.number - 1).path("members").path(i))
            .put("args", plan.after(step.members.get(i)).arguments);
      }
    }
    return json.put("seconds", new RollState(plan).timeLeft(limits.restart).getSeconds());
  }

  static void printStatus(RollState state, boolean running, Limits limits, PrintWriter out) {
    List<Step> open = state.openSteps();
    out.printf(
        "%s: %s. %d of %d restarts are done.%n",
        state.plan.goal,
        conditionOf(state, running),
        state.all(Mark.DONE).size(),
        state.plan.members().size());
    state.pause().ifPresent(reason -> out.println("Why: " + Printable.line(reason)));
    if (!open.isEmpty()) {
      out.printf(
          "Step %d of %d: %s. About %s left.%n",
          open.get(0).number,
          state.plan.steps.size(),
          Printable.line(open.get(0).toString()),
          Durations.format(state.timeLeft(limits.restart)));
    }
    printIfAny("Failed", state.all(Mark.FAILED), out);
    printIfAny("Put back on their former version", putBackOf(state), out);
    printIfAny("Skipped", state.all(Mark.SKIPPED), out);
    printIfAny("Dead at the start", state.plan.dead, out);
    printIfAny("Unreachable at the start", state.plan.unreachable, out);
    long warnings = warningsOf(state);
    if (warnings > 0 || !state.failedApplications().isEmpty()) {
      out.printf(
          "Warnings: %d. Failed applications: %d. The report lists them.%n",
          warnings, state.failedApplications().size());
    }
  }

  private static List<RollMember> putBackOf(RollState state) {
    return state.plan.members().stream().filter(state::isPutBack).collect(toList());
  }

  private static long warningsOf(RollState state) {
    return state.events().stream().filter(event -> event.type == Mark.WARNING).count();
  }

  static Object statusAsJson(RollState state, boolean running, Limits limits) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("goal", state.plan.goal);
    json.put("state", conditionOf(state, running));
    json.put("reason", state.pause().orElse(""));
    json.put("openSteps", state.openSteps().stream().map(step -> step.number).collect(toList()));
    json.put("restarts", state.plan.members().size());
    json.put("done", state.all(Mark.DONE).size());
    json.put("secondsLeft", state.timeLeft(limits.restart).getSeconds());
    json.put("failed", state.all(Mark.FAILED));
    json.put("putBack", putBackOf(state));
    json.put("warnings", warningsOf(state));
    json.put("failedApplications", state.failedApplications().keySet());
    json.put("skipped", state.all(Mark.SKIPPED));
    json.put("dead", state.plan.dead);
    json.put("unreachable", state.plan.unreachable);
    return json;
  }

  private static String conditionOf(RollState state, boolean running) {
    if (state.isFinished()) {
      return "finished";
    }
    return running ? "running" : state.pause().isPresent() ? "paused" : "interrupted";
  }

  static void printIfAny(String title, Collection<RollMember> members, PrintWriter out) {
    if (!members.isEmpty()) {
      out.println(title + ": " + some(members));
    }
  }

  /** The first few. The JSON has them all. */
  static String some(Collection<RollMember> members) {
    return Printable.line(Listing.some(members, NAMES_SHOWN));
  }
}
