package dev.crossfade.cli.policy;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.state.PublishedPolicy;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code crossfade policy revert}. */
@Command(
    name = "revert",
    sortOptions = false,
    description = "Goes back to an earlier revision, by publishing it again.")
final class RevertCommand extends PrintingCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "REVISION",
      description = "The revision to go back to. The default is the one before the newest.")
  private @Nullable Long revision;

  @Mixin private Publication publication;
  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    PublishedPolicy published = admin.published(err()::println);
    if (revision == null && published.newestRevision() <= 1) {
      throw new CrossfadeException(
          "there is no earlier revision. 'crossfade policy withdraw' returns the nodes to their own"
              + " settings");
    }
    long wanted = revision == null ? published.newestRevision() - 1 : revision;
    return publication.publish(
        admin, published, admin.revision(wanted).policy(), "Back to revision " + wanted);
  }
}
