package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.policy.HoldAdmin;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.state.PolicyRevision;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import java.util.Collections;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crossfade policy show}. */
@Command(
    name = "show",
    description = "Prints the current policy, in the format that 'policy set --file' reads.")
final class ShowCommand extends PrintingCommand {
  @Option(names = "--revision", paramLabel = "N", description = "Prints an earlier revision.")
  private @Nullable Long earlier;

  @Mixin private NodeCheck nodes;
  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    if (earlier != null) {
      print(admin.revision(earlier), admin);
      return 0;
    }
    PublishedPolicy published = admin.published(err()::println);
    Policy policy = admin.inForce(published);
    if (published.policy().isPresent()) {
      print(published.inForce().get(), admin);
    } else {
      out()
          .println(
              "# Nothing usable is published in "
                  + admin.location()
                  + ". Each node uses its own settings; these are this host's.");
      PolicyText.lines(policy).forEach(out()::println);
    }
    int holds = new HoldAdmin(admin).readOrNone(err()::println).all().size();
    if (holds > 0) {
      out().println(PolicyText.NOTE + "Holds: " + holds + ". 'crossfade policy holds' lists them.");
    }
    out().flush();
    admin
        .warningsAbout(policy, Collections.emptySet())
        .forEach(warning -> err().println("crossfade: " + warning));
    return nodes.warnOfOtherPolicies(admin, published) && published.refusals().isEmpty() ? 0 : 1;
  }

  private void print(PolicyRevision revision, PolicyAdmin admin) {
    Policy policy =
        revision
            .policy()
            .orElseThrow(
                () ->
                    new CrossfadeException(
                        "revision " + revision.number() + " withdrew the policy"));
    out().println("# Revision " + revision.number() + " in " + admin.location());
    out().println(PolicyText.NOTE + "Published " + PolicyChange.describe(revision));
    PolicyText.lines(policy).forEach(out()::println);
  }
}
