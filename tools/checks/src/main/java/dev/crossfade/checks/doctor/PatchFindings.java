package dev.crossfade.checks.doctor;

import dev.crossfade.agent.AgentOptions;
import dev.crossfade.agent.PatchException;
import dev.crossfade.agent.PatchGroup;
import dev.crossfade.agent.Patches;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.runtime.HadoopHome;
import java.util.function.Consumer;

/** What it means that a patch fails or is off, which depends on its group. */
final class PatchFindings {
  private PatchFindings() {}

  static Finding unfit(String id, HadoopHome home, String reason) {
    PatchGroup group = Patches.withId(id).group();
    return Finding.of(
        group == PatchGroup.EXTRAS ? FindingType.EXTRA_PATCH : FindingType.PATCH_FAILED,
        String.format(
            "The patch %s does not fit %s, so a daemon that needs it %s: %s.",
            id,
            home.root(),
            group == PatchGroup.EXTRAS ? "runs without it" : "will not start",
            reason),
        group == PatchGroup.INTEROP
            ? "Use Apache's build of that release, or do without the patch as patches.md describes."
            : "Use Apache's build of that release.");
  }

  /** A daemon that runs with a failed patch takes it for an extra. */
  static Finding failedInDaemon(String id) {
    return Finding.of(
        FindingType.EXTRA_PATCH,
        "The patch " + id + " has failed, and the daemon runs without it.",
        "The daemon's .out file says why.");
  }

  static Finding turnedOff(String id, String place) {
    return Finding.of(
        FindingType.PATCH_OFF,
        "The patch " + id + " is off, so the fault that patches.md lists for it is back.",
        "Remove it from " + place + ".");
  }

  /**
   * Checks what follows {@code -javaagent:crossfade-agent.jar=}.
   *
   * @param keepsFormats whether that JVM is a daemon which refuses to do without a format patch
   */
  static void checkOptions(
      String argument, boolean keepsFormats, String place, Consumer<Finding> found) {
    try {
      for (String id : AgentOptions.parse(argument).turnedOff()) {
        found.accept(
            keepsFormats && Patches.withId(id).group() == PatchGroup.FORMATS
                ? Finding.of(
                    FindingType.BAD_SETTING,
                    String.format(
                        "A daemon that needs the patch %s will not start, as it is off and %s is"
                            + " not hadoop3.",
                        id, Names.FORMATS),
                    "Turn off no patch of the group formats in " + place + ".")
                : turnedOff(id, place));
      }
    } catch (PatchException e) {
      found.accept(
          Finding.of(
              FindingType.BAD_SETTING,
              "A daemon will not start: " + e.getMessage() + ".",
              "Correct " + place + "."));
    }
  }
}
