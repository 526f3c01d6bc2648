package dev.crossfade.cli.roll;

import dev.crossfade.cli.print.Json;
import dev.crossfade.roll.ClusterFile;
import dev.crossfade.roll.journal.RollDirectory;
import dev.crossfade.roll.journal.Skips;
import dev.crossfade.selector.CrossfadeException;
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

/**
 * The subcommands of {@code roll} that need only its directory, and work while the cluster is down.
 */
final class JournalCommands {
  private JournalCommands() {}

  abstract static class OnDirectory implements Callable<Integer> {
    @Spec private CommandSpec spec;
    @Mixin private RollOptions options;

    /** Returns what to say. */
    abstract String actOn(RollDirectory directory) throws IOException;

    /** With --json, each prints the state that it leaves. */
    @Override
    public Integer call() throws IOException {
      ClusterFile file = options.file();
      RollDirectory directory = new RollDirectory(file.state);
      String remark = actOn(directory);
      PrintWriter out = spec.commandLine().getOut();
      if (options.json) {
        Json.print(
            RollText.statusAsJson(directory.read(), directory.isRunning(), file.limits), out);
      } else if (remark.isEmpty()) {
        RollText.printStatus(directory.read(), directory.isRunning(), file.limits, out);
      } else {
        out.println(remark);
      }
      out.flush();
      return exitCodeFor(directory);
    }

    int exitCodeFor(RollDirectory directory) throws IOException {
      return 0;
    }
  }

  @Command(
      name = "status",
      description =
          "Shows the progress of the latest roll. It exits with 1 if a failure has paused the"
              + " roll.")
  static final class Status extends OnDirectory {
    @Override
    String actOn(RollDirectory directory) {
      return "";
    }

    @Override
    int exitCodeFor(RollDirectory directory) throws IOException {
      return directory.read().isPausedOnFailure() && !directory.isRunning() ? 1 : 0;
    }
  }

  @Command(
      name = "pause",
      description = "Pauses the running roll once its current batch of daemons is up again.")
  static final class AskToPause extends OnDirectory {
    @Override
    String actOn(RollDirectory directory) throws IOException {
      if (!directory.isRunning()) {
        throw new CrossfadeException("no roll is running from " + directory);
      }
      directory.askToPause();
      return "The roll will pause once its current batch is up again.";
    }
  }

  @Command(
      name = "report",
      description = "Writes an HTML report of the latest roll, also if it has not finished.")
  static final class Report extends OnDirectory {
    @Override
    String actOn(RollDirectory directory) throws IOException {
      RollReport.write(directory.read(), directory.besideJournal(".html"));
      return "The report is " + directory.besideJournal(".html");
    }
  }

  @Command(
      name = "skip",
      description = "Leaves steps or hosts out of the latest roll. This cannot be undone.")
  static final class Skip extends OnDirectory {
    @Parameters(
        arity = "1..*",
        paramLabel = "STEP|HOST[:PORT]|all",
        description =
            "A step's number, a host, one daemon's address, or 'all' for every remaining step.")
    private List<String> words = new ArrayList<>();

    @Override
    String actOn(RollDirectory directory) throws IOException {
      Skips.record(directory, words);
      return "";
    }
  }
}
