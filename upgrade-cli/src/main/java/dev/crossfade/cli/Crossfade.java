package dev.crossfade.cli;

import dev.crossfade.agent.PatchException;
import dev.crossfade.cli.clients.ClientsCommand;
import dev.crossfade.cli.compare.CompareCommand;
import dev.crossfade.cli.diff.DiffCommand;
import dev.crossfade.cli.doctor.DoctorCommand;
import dev.crossfade.cli.patches.PatchJarCommand;
import dev.crossfade.cli.patches.PatchesCommand;
import dev.crossfade.cli.policy.PolicyCommand;
import dev.crossfade.cli.rehearse.RehearseCommand;
import dev.crossfade.cli.roll.RollCommand;
import dev.crossfade.cli.scan.ScanCommand;
import dev.crossfade.sandbox.SandboxException;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.net.UnknownHostException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point. It exits with 0 for success, 1 for a failure and 2 for wrong usage. */
@Command(
    name = "crossfade",
    description = "Takes a live cluster from Hadoop 2 to Hadoop 3 with no failed job.",
    mixinStandardHelpOptions = true,
    versionProvider = Crossfade.Version.class,
    scope = ScopeType.INHERIT,
    subcommands = {
      RehearseCommand.class,
      RollCommand.class,
      PolicyCommand.class,
      PatchesCommand.class,
      DoctorCommand.class,
      DiffCommand.class,
      ScanCommand.class,
      CompareCommand.class,
      ClientsCommand.class,
      PatchJarCommand.class
    })
public final class Crossfade {
  private Crossfade() {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  public static CommandLine commandLine() {
    return new CommandLine(new Crossfade())
        // A job's name may begin with @.
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              command.getErr().println("crossfade: " + describe(failure));
              return 1;
            });
  }

  private static String describe(Exception failure) throws Exception {
    if (failure instanceof CrossfadeException
        || failure instanceof PatchException
        || failure instanceof SandboxException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof IOException) {
      return Printable.withoutTrace(failure);
    }
    // Hadoop's clients wrap it so.
    if (failure.getCause() instanceof UnknownHostException) {
      return "unknown host " + failure.getCause().getMessage();
    }
    throw failure;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"crossfade " + Crossfade.class.getPackage().getImplementationVersion()};
    }
  }
}
