package dev.crossfade.roll;

import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.Journal;
import dev.crossfade.roll.journal.RollDirectory;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Step;
import dev.crossfade.selector.Printable;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The parts of {@code roll} that need only its folder, and work while the cluster is down. */
final class JournalCommands {
  private JournalCommands() {}

  abstract static class OnFolder implements Callable<Integer> {
    @Spec private CommandSpec spec;
    @Mixin private RollOptions options;

    /** Returns what to say. */
    abstract String actOn(RollDirectory folder) throws IOException;

    /** With --json, each prints the state that it leaves. */
    @Override
    public Integer call() throws IOException {
      ClusterFile file = options.file();
      RollDirectory folder = new RollDirectory(file.state);
      String remark = actOn(folder);
      PrintWriter out = spec.commandLine().getOut();
      if (options.json) {
        out.println(RollText.statusAsJson(folder.read(), folder.isRunning(), file.limits));
      } else if (remark.isEmpty()) {
        RollText.printStatus(folder.read(), folder.isRunning(), file.limits, out);
      } else {
        out.println(remark);
      }
      out.flush();
      return 0;
    }
  }

  @Command(name = "status", description = "Tells where the latest roll stands.")
  static final class Status extends OnFolder {
    @Override
    String actOn(RollDirectory folder) {
      return "";
    }
  }

  @Command(name = "pause", description = "Ends a running roll once its current batch is up again.")
  static final class AskToPause extends OnFolder {
    @Override
    String actOn(RollDirectory folder) throws IOException {
      Roll.require(folder.isRunning(), "no roll is running from " + folder);
      folder.askToPause();
      return "The roll will pause once its current batch is up again.";
    }
  }

  @Command(name = "report", description = "Writes the latest roll's report, as far as it has come.")
  static final class Report extends OnFolder {
    @Override
    String actOn(RollDirectory folder) throws IOException {
      RollReport.write(folder.read(), folder.besideJournal(".html"));
      return "The report is " + folder.besideJournal(".html");
    }
  }

  @Command(name = "skip", description = "Leaves steps or hosts out of the latest roll, for good.")
  static final class Skip extends OnFolder {
    @Parameters(
        arity = "1..*",
        paramLabel = "STEP|HOST[:PORT]|all",
        description = "What to leave out.")
    private List<String> words = new ArrayList<>();

    @Override
    @SuppressWarnings("try") // The lock is held, and not used.
    String actOn(RollDirectory folder) throws IOException {
      try (Closeable lock = folder.lock();
          Journal journal = folder.reopen()) {
        List<Event> events = new ArrayList<>();
        for (String word : words) {
          List<Event> meant = eventsFor(word, journal.state());
          Roll.require(
              !meant.isEmpty(), Printable.quote(word) + " is no open step or host of this roll");
          events.addAll(meant);
        }
        for (Event event : events) {
          journal.append(event);
        }
      }
      return "";
    }

    private static List<Event> eventsFor(String word, RollState state) {
      long now = System.currentTimeMillis();
      List<Event> events = new ArrayList<>();
      for (Step step : state.openSteps()) {
        boolean whole = word.equals("all") || word.equals(String.valueOf(step.number));
        if (whole) {
          events.add(new Event(now, Event.Mark.STEP_SKIPPED, String.valueOf(step.number), ""));
        }
        for (RollMember member : step.members) {
          if (step.action == Step.Action.RESTART
              && !state.isSettled(member)
              && (whole || member.isCalled(word))) {
            events.add(new Event(now, Event.Mark.SKIPPED, member.key(), ""));
          }
        }
      }
      if (events.isEmpty() && !state.isFinished()) {
        // The roll watches a master that it has restarted, and would pause for one that is gone.
        state.all(Event.Mark.DONE).stream()
            .filter(member -> member.role.isMaster() && member.isCalled(word))
            .forEach(member -> events.add(new Event(now, Event.Mark.SKIPPED, member.key(), "")));
      }
      return events;
    }
  }
}
