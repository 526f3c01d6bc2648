package dev.crossfade.compare;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A job with its shadow's command. Making one changes nothing, and refuses what is unsafe. */
final class ShadowPlan {
  final JobSpec job;
  final List<Redirect> redirects = new ArrayList<>();
  final List<String> shadowCommand;

  /** The variables whose values differ in the shadow. */
  final Map<String, String> shadowEnvironment = new HashMap<>(System.getenv());

  /**
   * Plans the shadow, unless the job is for the leader only.
   *
   * @param scratchRoot the directory for shadows' outputs, or null for one in the user's home
   */
  ShadowPlan(JobSpec job, @Nullable String scratchRoot, Configuration conf) throws IOException {
    this.job = job;
    if (job.outputs.isEmpty() && !job.leaderOnly) {
      throw new CrossfadeException(
          "no output is declared, so the shadow would overwrite the leader's. Declare it, or mark"
              + " the job leader-only");
    }
    if (job.command.stream().anyMatch(word -> word.contains("\ufffd"))) {
      throw new CrossfadeException(
          "the command has characters that this locale has garbled. Set LC_ALL=C.UTF-8");
    }
    List<String> command = job.command;
    for (String declared : job.leaderOnly ? Collections.<String>emptyList() : job.outputs) {
      Redirect redirect = redirect(declared, scratchRoot, conf);
      command = redirect.inCommand(command);
      shadowEnvironment.replaceAll((name, value) -> inVariable(name, value, redirect));
      redirects.add(redirect);
    }
    shadowEnvironment.entrySet().removeAll(System.getenv().entrySet());
    this.shadowCommand = command;
  }

  private static String inVariable(String name, String value, Redirect redirect) {
    try {
      return redirect.inText(value);
    } catch (CrossfadeException e) {
      // The value may be a secret.
      throw new CrossfadeException(
          "the variable "
              + name
              + " may or may not name the output "
              + redirect.output
              + ". Unset it, or write that path in full");
    }
  }

  private Redirect redirect(String declared, @Nullable String scratchRoot, Configuration conf)
      throws IOException {
    if (declared.matches("(?s).*[*?\\[{$].*")) {
      throw new CrossfadeException(
          "the output "
              + Printable.quote(declared)
              + " has a glob or a variable. Give the path itself");
    }
    Path output = qualified(declared, conf);
    if (output.isRoot()) {
      throw new CrossfadeException("the output cannot be the root directory");
    }
    for (Redirect other : redirects) {
      if (Redirect.isWithin(output, other.output) || Redirect.isWithin(other.output, output)) {
        throw new CrossfadeException(
            "the outputs "
                + other.output
                + " and "
                + output
                + " overlap. Declare the outer one alone");
      }
    }
    Path root =
        scratchRoot == null
            ? new Path(output.getFileSystem(conf).getHomeDirectory(), "crossfade-shadows")
            : qualified(scratchRoot, conf);
    // A directory of its own also holds what a job writes beside its output, such as OUT.tmp.
    return new Redirect(output, new Path(root, UUID.randomUUID() + "/output"), conf);
  }

  private static Path qualified(String text, Configuration conf) throws IOException {
    try {
      Path path = new Path(text);
      return path.getFileSystem(conf).makeQualified(path);
    } catch (IllegalArgumentException e) {
      throw new CrossfadeException(
          Printable.quote(text) + " is not a usable path: " + e.getMessage(), e);
    }
  }
}
