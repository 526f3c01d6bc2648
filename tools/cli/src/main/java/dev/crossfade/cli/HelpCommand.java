package dev.crossfade.cli;

import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code crossfade help}. The one that picocli brings stops at the first level of subcommands. */
@Command(
    name = "help",
    description = "Shows the help of a command, as in 'crossfade help roll plan'.")
final class HelpCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "COMMAND",
      description =
          "The command, and its subcommand if it has one. Without it, all commands are listed.")
  private List<String> names = new ArrayList<>();

  @Override
  public void run() {
    CommandLine command = spec.root().commandLine();
    for (String name : names) {
      CommandLine subcommand = command.getSubcommands().get(name);
      if (subcommand == null) {
        throw new ParameterException(
            command,
            "'"
                + command.getCommandSpec().qualifiedName()
                + "' has no command "
                + Printable.quote(name)
                + ".");
      }
      command = subcommand;
    }
    command.usage(spec.commandLine().getOut());
  }
}
