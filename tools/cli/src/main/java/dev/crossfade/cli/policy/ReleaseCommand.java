package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.policy.ApplicationLookup;
import dev.crossfade.jobs.policy.HoldAdmin;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Hold;
import dev.crossfade.selector.record.ApplicationRecord;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code crossfade policy release}. */
@Command(
    name = "release",
    description = "Ends the holds on a recurring job and its workflow, so that the policy applies.")
final class ReleaseCommand extends PrintingCommand {
  @Parameters(
      paramLabel = "APPLICATION",
      description = "The id of any run of the job, or of its workflow.")
  private String id = "";

  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    ApplicationId application = ApplicationLookup.parseId(id);
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    HoldAdmin holds = new HoldAdmin(admin);
    Optional<Hold> naming = holds.since(application.toString());
    List<Hold> released;
    if (naming.isPresent()) {
      released = holds.release(naming.get().user, naming.get().job, naming.get().workflow);
    } else {
      ApplicationRecord run = admin.applications(err()::println).runOf(application);
      released = holds.release(run.user(), run.job(), run.workflow());
    }
    if (released.isEmpty()) {
      throw new CrossfadeException(
          "neither the job of "
              + application
              + " nor its workflow is held. 'crossfade policy holds' lists the holds");
    }
    for (Hold hold : released) {
      out()
          .printf(
              "The job %s of %s is no longer held on %s.%n",
              Printable.quote(hold.name), hold.user, hold.runtime);
    }
    return 0;
  }
}
