package dev.crossfade.yarn.pin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.yarn.launch.PendingLaunch;
import java.util.Optional;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** Finds the application from whose container an ApplicationMaster's was submitted. */
final class ParentApplication {
  private static final Text JOB_TOKEN = new Text("mapreduce.job");
  private static final String JOB_PREFIX = "job_";

  private ParentApplication() {}

  /**
   * A patched client names it. Any other, such as the {@code hadoop} command in a task's script,
   * passes on that task's tokens, with or without Kerberos.
   */
  static Optional<ApplicationId> of(PendingLaunch launch) {
    String named = launch.environment.getOrDefault(Names.PARENT_VARIABLE, "").trim();
    Optional<ApplicationId> parent = PinStore.parseApplicationId(named);
    for (Token<?> token : launch.credentials().getAllTokens()) {
      if (!parent.isPresent() && JOB_TOKEN.equals(token.getKind())) {
        parent = applicationOf(token);
      }
    }
    return parent.filter(id -> !id.equals(launch.application()));
  }

  /** The identifier is the job's id after one byte of length. Its class may be missing here. */
  private static Optional<ApplicationId> applicationOf(Token<?> jobToken) {
    String identifier = new String(jobToken.getIdentifier(), UTF_8);
    return identifier.startsWith(JOB_PREFIX, 1)
        ? PinStore.parseApplicationId(
            "application_" + identifier.substring(1 + JOB_PREFIX.length()))
        : Optional.empty();
  }
}
