package dev.crossfade.agent;

import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Holds a format patch to its declared release lines. Landmarks in the class files are not enough
 * for these: a later Hadoop may take every change, and still store something new.
 */
final class ReleaseLineCheck {
  static final String UNKNOWN_LINE = "unknown";

  private final ClassFiles hadoop;
  private final AgentOptions options;
  private @Nullable String version;

  ReleaseLineCheck(ClassFiles hadoop, AgentOptions options) {
    this.hadoop = hadoop;
    this.options = options;
  }

  /**
   * Throws if the patch is not known to protect this Hadoop's storage.
   *
   * @param needed whether the class files show a need for any of its changes
   */
  void check(Patch patch, boolean needed) {
    String line = ReleaseLine.nameOf(version());
    Optional<ReleaseLine> tested = ReleaseLine.of(line);
    if (tested.isPresent() && patch.declaration().lines.contains(tested.get())) {
      if (!needed) {
        throw new PatchException(
            "Hadoop "
                + line
                + " needs it, but this build of Hadoop lacks the classes that the patch"
                + " looks for");
      }
    } else if ((needed || !(tested.isPresent() || line.startsWith("2.")))
        && !options.accepts(line)) {
      throw new PatchException(
          String.format(
              "it is tested on Hadoop %s, and this is %s; to run it anyway, give the"
                  + " agent accept=%s",
              ReleaseLine.join(patch.declaration().lines), Printable.line(version()), line));
    }
  }

  /** What Hadoop's VersionInfo would say, which must not be loaded yet. */
  private String version() {
    if (version == null) {
      Properties info = new Properties();
      try (InputStream in = hadoop.loader().getResourceAsStream("common-version-info.properties")) {
        if (in != null) {
          info.load(in);
        }
      } catch (IOException e) {
        throw new PatchException("cannot read Hadoop's version: " + e);
      }
      String text = info.getProperty("version", "").trim();
      version = text.matches("\\d+\\.\\d+.*") ? text : UNKNOWN_LINE;
    }
    return version;
  }
}
