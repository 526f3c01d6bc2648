package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.policy.ApplicationLookup;
import dev.crossfade.jobs.policy.HoldAdmin;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.jobs.policy.Predictor;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.util.Collections;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crossfade policy hold}. */
@Command(
    name = "hold",
    sortOptions = false,
    description =
        "Keeps a recurring job and its workflow on an older runtime, from their next run.")
final class HoldCommand extends PrintingCommand {
  @Parameters(paramLabel = "APPLICATION", description = "The id of any run of the job.")
  private String id = "";

  @Option(
      names = "--runtime",
      paramLabel = "RUNTIME",
      description =
          "The runtime to hold it on. The default is the older one on which the job last passed.")
  private @Nullable String chosen;

  @Mixin private NodeCheck nodes;
  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    HoldAdmin holds = new HoldAdmin(admin);
    ApplicationLookup lookup = admin.applications(err()::println);
    ApplicationRecord run = lookup.runOf(ApplicationLookup.parseId(id));
    String runtime = chosen == null ? usualRuntime(holds, run) : admin.requireRuntime(chosen);
    nodes.requireRuntimes(admin, Collections.singleton(runtime));
    PublishedPolicy published = admin.published(err()::println);
    Holds all = holds.place(run, runtime);
    out()
        .printf(
            "The job %s of %s is held on %s, with its workflow.%n",
            Printable.quote(RecurringJob.nameOf(run.get(RecordColumn.NAME))), run.user(), runtime);

    Optional<Decision> next = Optional.empty();
    try {
      next =
          Optional.of(
              admin
                  .predictor(admin.inForce(published), all)
                  .explain(Predictor.factsOf(run), lookup.submittersOf(run))
                  .decision);
    } catch (CrossfadeException e) {
      err().println("crossfade: cannot tell whether the hold takes effect: " + e.getMessage());
    }
    Optional<Decision> elsewhere = next.filter(decision -> !decision.runtime().equals(runtime));
    if (elsewhere.isPresent()) {
      err()
          .printf(
              "crossfade: the hold has no effect for now. The next run gets %s. 'crossfade policy"
                  + " explain %s' says more%n",
              elsewhere.get(), run.application());
    }
    nodes.warnWhereHoldsFail(admin, published);
    return elsewhere.isPresent() ? 1 : 0;
  }

  private String usualRuntime(HoldAdmin holds, ApplicationRecord run) throws IOException {
    try {
      return holds.runtimeFor(run, err()::println);
    } catch (CrossfadeException e) {
      throw e.at("cannot choose a runtime without --runtime");
    }
  }
}
