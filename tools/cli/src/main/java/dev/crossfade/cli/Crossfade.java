package dev.crossfade.cli;

import dev.crossfade.agent.PatchException;
import dev.crossfade.cli.clients.ClientsCommand;
import dev.crossfade.cli.compare.CompareCommand;
import dev.crossfade.cli.diff.DiffCommand;
import dev.crossfade.cli.doctor.DoctorCommand;
import dev.crossfade.cli.image.CheckImageCommand;
import dev.crossfade.cli.jobs.JobsCommand;
import dev.crossfade.cli.libraries.OldLibrariesCommand;
import dev.crossfade.cli.patches.PatchJarCommand;
import dev.crossfade.cli.patches.PatchesCommand;
import dev.crossfade.cli.policy.PolicyCommand;
import dev.crossfade.cli.rehearse.RehearseCommand;
import dev.crossfade.cli.roll.RollCommand;
import dev.crossfade.cli.scan.ScanCommand;
import dev.crossfade.cli.status.StatusCommand;
import dev.crossfade.cluster.message.UsageException;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;

/**
 * The command and its subcommands. It exits with 0 for success, 1 for a failure and 2 for wrong
 * usage.
 */
@Command(
    name = "crossfade",
    description =
        "Upgrades a live cluster from Hadoop 2 to Hadoop 3, and downgrades it, with no failed job.",
    mixinStandardHelpOptions = true,
    versionProvider = Crossfade.Version.class,
    scope = ScopeType.INHERIT)
public final class Crossfade {
  private static final List<Class<?>> SUBCOMMANDS =
      Arrays.asList(
          RehearseCommand.class,
          RollCommand.class,
          StatusCommand.class,
          PolicyCommand.class,
          JobsCommand.class,
          PatchesCommand.class,
          DoctorCommand.class,
          CheckImageCommand.class,
          DiffCommand.class,
          ScanCommand.class,
          CompareCommand.class,
          ClientsCommand.class,
          PatchJarCommand.class,
          OldLibrariesCommand.class,
          HelpCommand.class);

  private Crossfade() {}

  /**
   * If the arguments name a subcommand, it has no other, as each takes time and memory to build.
   */
  public static CommandLine commandLine(String... arguments) {
    List<Class<?>> named =
        SUBCOMMANDS.stream()
            .filter(type -> arguments.length > 0 && type != HelpCommand.class)
            .filter(type -> type.getAnnotation(Command.class).name().equals(arguments[0]))
            .collect(Collectors.toList());
    CommandLine command = new CommandLine(new Crossfade());
    (named.isEmpty() ? SUBCOMMANDS : named).forEach(command::addSubcommand);
    return command
        // A job's name may begin with @.
        .setExpandAtFiles(false)
        .setExecutionStrategy(Crossfade::execute)
        .setExecutionExceptionHandler(Crossfade::fail);
  }

  private static int execute(ParseResult parsed) {
    int exitCode = new RunLast().execute(parsed);
    // A word such as -host counts as -h. The help that follows must not pass for a check's "yes".
    boolean understood =
        parsed.asCommandLineList().stream()
            .allMatch(command -> command.getUnmatchedArguments().isEmpty());
    return understood ? exitCode : ExitCode.USAGE;
  }

  private static int fail(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (failure instanceof UsageException) {
      ParameterException mistake = new ParameterException(command, failure.getMessage());
      return command.getParameterExceptionHandler().handleParseException(mistake, new String[0]);
    }
    command.getErr().println("crossfade: " + describe(failure));
    return 1;
  }

  private static String describe(Exception failure) throws Exception {
    Optional<String> ofTheJvm = Main.faultOfTheJvm(failure);
    if (ofTheJvm.isPresent()) {
      return ofTheJvm.get();
    }
    if (failure instanceof CrossfadeException || failure instanceof PatchException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof IOException) {
      return Printable.withoutTrace(failure);
    }
    if (failure instanceof InvalidPathException) {
      return Printable.quote(((InvalidPathException) failure).getInput())
          + " cannot name a file. If it has characters outside ASCII, set LC_ALL=C.UTF-8";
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
