package dev.crossfade.agent;

import dev.crossfade.selector.Names;
import java.util.Optional;
import java.util.Set;

/** Decides whether a daemon may run with the patches that it has. */
final class DaemonStartCheck {
  private static final String COMMITTED = Names.FORMATS + "=hadoop3";

  private DaemonStartCheck() {}

  /** Why it may not, and what the operator can do. */
  static Optional<String> refusal(PatchPlan plan) {
    Set<String> failed = plan.failures().keySet();
    for (String id : failed) {
      if (Patches.withId(id).group() == PatchGroup.FORMATS) {
        return Optional.of(
            "this daemon stops before it opens its storage, because the patch "
                + id
                + " failed: "
                + plan.failures().get(id)
                + ". Without it, the daemon would write what Hadoop 2 cannot read. Start it on a"
                + " Hadoop that passes 'crossfade patches'. Only a cluster that has committed, with"
                + " "
                + COMMITTED
                + ", can run without the patches of the group formats.");
      }
    }
    if (!failed.isEmpty()) {
      return Optional.of(
          "a daemon does not run with a failed patch. To run without it, end the"
              + " -javaagent option with =off="
              + String.join(",", failed));
    }
    Set<String> off = plan.formatsTurnedOff();
    if (!off.isEmpty() && !CoreSiteReader.of(Names.FORMATS).equals("hadoop3")) {
      return Optional.of(
          "this daemon stops before it opens its storage, because these patches are off: "
              + String.join(", ", off)
              + ". They keep the storage readable by Hadoop 2, and cannot be turned off before the"
              + " commit, when core-site.xml gets "
              + COMMITTED
              + ". Remove them from the agent's option off=, and from "
              + Names.PATCHES_OFF_VARIABLE
              + ".");
    }
    return Optional.empty();
  }
}
