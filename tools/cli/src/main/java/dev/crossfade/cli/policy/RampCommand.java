package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cluster.message.UsageException;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.jobs.ramp.RampAdmin;
import dev.crossfade.jobs.ramp.RampSettings;
import dev.crossfade.jobs.ramp.RampState;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Policy;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** {@code crossfade policy ramp}. */
@Command(
    name = "ramp",
    sortOptions = false,
    description = {
      "Raises a runtime's share of the jobs by one step, if the jobs that have moved fare no worse"
          + " than before. On a regression it steps back. At the end it makes the runtime the"
          + " default.",
      "Each call makes one decision, so run it from cron. It exits with 1 if the ramp needs you."
    })
final class RampCommand extends PrintingCommand {
  private final RampSettings settings = new RampSettings();

  @Parameters(paramLabel = "RUNTIME", description = "The runtime to which the jobs move.")
  private String runtime = "";

  @Option(
      names = "--steps",
      paramLabel = "PERCENT",
      split = ",",
      description = "The shares, in rising order. The default is 1,5,10,25,50,100.")
  private @Nullable List<BigDecimal> steps;

  @Option(
      names = "--step-time",
      paramLabel = "TIME",
      converter = TimeSpan.class,
      description = "The least time of each step. The default is 1d.")
  private @Nullable Duration stepTime;

  @Option(
      names = "--final-time",
      paramLabel = "TIME",
      converter = TimeSpan.class,
      description = "The least time at 100%%. The default is 7d, so that weekly jobs run too.")
  private @Nullable Duration finalTime;

  @Option(
      names = "--min-runs",
      paramLabel = "N",
      description = "The runs that each step needs. The default is 200, or fewer for few jobs.")
  private @Nullable Integer minRuns;

  @Option(
      names = "--max-broken",
      paramLabel = "PERCENT",
      description = "The share of the jobs that may break or be held. The default is 10.")
  private @Nullable Double maxBroken;

  @Option(
      names = "--max-failure-increase",
      paramLabel = "POINTS",
      description =
          "The percentage points by which the other jobs' failure rate may rise. The default is 2.")
  private @Nullable Double maxFailureIncrease;

  @Option(
      names = "--max-slowdown",
      paramLabel = "PERCENT",
      description = "How much longer the jobs may take. The default is 15.")
  private @Nullable Double maxSlowdown;

  @Option(
      names = "--no-step-back",
      description = "Only stops on a regression, and keeps the share.")
  private boolean noStepBack;

  @Option(
      names = "--hook",
      paramLabel = "COMMAND",
      description =
          "Runs this in Bash after each change, with $$event, $$runtime, $$percent, $$revision and"
              + " $$message.")
  private @Nullable String hook;

  @Option(
      names = "--resume",
      description = "Lets a stopped or paused ramp go on. Give it by hand, and not in cron.")
  private boolean resume;

  @Option(names = "--dry-run", description = "Prints the decision, and changes nothing.")
  private boolean dryRun;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Spec private CommandSpec command;
  @Mixin private NodeCheck nodes;
  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException, InterruptedException {
    applyOptions();
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    RampAdmin ramp = new RampAdmin(admin, runtime, settings, err()::println);
    // An earlier call may have been killed between its revision and its hook.
    boolean told = tellHook(ramp);
    RampAdmin.Proposal proposal;
    Optional<Long> revision;
    boolean publishes;
    do {
      proposal = ramp.propose(resume, Instant.now());
      publishes = !dryRun && proposal.decision.event.isPresent();
      // A step back must not wait for the nodes.
      if (proposal.decision.event.isPresent() && !needsOperator(proposal)) {
        nodes.requireRuntimes(admin, Collections.singleton(admin.requireRuntime(runtime)));
      }
      revision = publishes ? ramp.publish(proposal) : Optional.empty();
    } while (publishes && !revision.isPresent());

    RampReport report = new RampReport(runtime, proposal.decision, revision);
    if (json) {
      report.printJson(out());
    } else {
      report.print(out());
    }
    boolean confirmed = true;
    if (revision.isPresent()) {
      told = tellHook(ramp);
      confirmed = confirm(admin, revision.get(), proposal.decision.policy);
    }
    return told && confirmed && !needsOperator(proposal) ? 0 : 1;
  }

  private static boolean needsOperator(RampAdmin.Proposal proposal) {
    RampState.Phase phase = proposal.decision.phase;
    return proposal.obstructed
        || phase == RampState.Phase.STOPPED
        || phase == RampState.Phase.PAUSED;
  }

  private boolean confirm(PolicyAdmin admin, long revision, Policy policy) {
    if (json) {
      // Nothing may follow the JSON.
      command.commandLine().setOut(err());
    }
    return nodes.confirm(admin, revision, Optional.of(policy), false);
  }

  private void applyOptions() {
    UsageException.require(hook == null || !hook.trim().isEmpty(), "--hook is empty.");
    Optional.ofNullable(steps).ifPresent(settings::steps);
    Optional.ofNullable(stepTime).ifPresent(settings::stepTime);
    Optional.ofNullable(finalTime).ifPresent(settings::finalTime);
    Optional.ofNullable(minRuns).ifPresent(settings::minRuns);
    Optional.ofNullable(maxBroken).ifPresent(settings::maxBroken);
    Optional.ofNullable(maxFailureIncrease).ifPresent(settings::maxFailureIncrease);
    Optional.ofNullable(maxSlowdown).ifPresent(settings::maxSlowdown);
    settings.stepsBack(!noStepBack);
  }

  private boolean tellHook(RampAdmin ramp) throws IOException, InterruptedException {
    return dryRun || hook == null || ramp.tellHook(hook);
  }

  static final class TimeSpan implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      if (!text.matches("\\d{1,6}[dhms]")) {
        throw new TypeConversionException(
            Printable.quote(text) + " is not a time such as 7d, 12h, 90m or 0s");
      }
      return Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
    }
  }
}
