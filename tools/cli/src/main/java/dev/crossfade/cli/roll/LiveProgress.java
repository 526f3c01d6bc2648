package dev.crossfade.cli.roll;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.crossfade.cli.print.Json;
import dev.crossfade.roll.Roll;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.Durations;
import dev.crossfade.roll.run.Recorder;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;

/** Tells the operator what a roll does, as lines of text or of JSON. */
final class LiveProgress implements Recorder.Listener {
  private static final long QUIET_MILLIS = 30_000;

  private final Roll roll;
  private final boolean json;
  private final PrintWriter out;
  private long lastLine = System.currentTimeMillis();

  LiveProgress(Roll roll, boolean json, PrintWriter out) {
    this.roll = roll;
    this.json = json;
    this.out = out;
  }

  @Override
  public void recorded(Event event, RollState state) {
    if (json) {
      ObjectNode line = Json.mapper().valueToTree(event);
      if (event.type == Event.Mark.STEP_BEGAN) {
        line.put("secondsLeft", state.timeLeft(roll.limits().restart).getSeconds());
      }
      out.println(line);
      out.flush();
    } else {
      describe(event, state, roll.limits().restart).ifPresent(this::print);
    }
  }

  private static Optional<String> describe(Event event, RollState state, Duration restart) {
    switch (event.type) {
      case STEP_BEGAN:
        return Optional.of(
            String.format(
                "Step %s of %d, about %s left: %s",
                event.subject,
                state.plan.steps.size(),
                Durations.format(state.timeLeft(restart)),
                state.plan.steps.get(Integer.parseInt(event.subject) - 1)));
      case RETRYING:
        return Optional.of(nameOf(event, state) + ": " + event.detail + ". Trying again");
      case FAILED:
        return Optional.of(nameOf(event, state) + " has failed: " + event.detail);
      case LOST:
        return Optional.of(nameOf(event, state) + " is down. Starting it");
      case PUTTING_BACK:
        return Optional.of("Putting " + nameOf(event, state) + " back on Hadoop " + event.detail);
      case PUT_BACK:
        return Optional.of(nameOf(event, state) + " is back on Hadoop " + event.detail);
      case WARNING:
        return Optional.of(
            "Warning: "
                + (event.subject.isEmpty() ? "" : nameOf(event, state) + ": ")
                + event.detail);
      case PAUSED:
        return Optional.of("Paused, as " + event.detail);
      case FINISHED:
        return Optional.of("Finished");
      default:
        return Optional.empty();
    }
  }

  private static String nameOf(Event event, RollState state) {
    return state.plan.members().stream()
        .filter(member -> member.key().equals(event.subject))
        .findFirst()
        .map(RollMember::toString)
        .orElse(event.subject);
  }

  @Override
  public void waiting(String reason) {
    if (!json && System.currentTimeMillis() - lastLine > QUIET_MILLIS) {
      print("  Waiting for " + reason);
    }
  }

  @Override
  public void told(String news) {
    if (!json) {
      print(news);
    }
  }

  private void print(String text) {
    lastLine = System.currentTimeMillis();
    out.printf("%tT %s%n", lastLine, Printable.line(text));
    out.flush();
  }

  @Override
  public boolean wantsPause() {
    return roll.directory().isAskedToPause();
  }
}
