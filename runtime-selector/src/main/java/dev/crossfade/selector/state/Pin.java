package dev.crossfade.selector.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.Provenance;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.Runtimes;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The recorded decision for one application. It is stored as a file name, so that reading it takes
 * one NameNode call and no DataNode:
 *
 * <pre>v1,RUNTIME,VERSION,OWN-HADOOP,CLUSTER,REASON</pre>
 *
 * <p>The reason may begin with notes, each in brackets and followed by a space. To a release that
 * does not know them they are text, which it keeps when it writes a lost pin back.
 */
public final class Pin {
  private static final String FORMAT = "v1";
  private static final int FIELDS = 6;

  /** The default of {@code dfs.namenode.fs-limits.max-component-length}. */
  private static final int MAX_LENGTH = 255;

  private static final Pattern NOTES =
      Pattern.compile(
          "(?:\\(client-(?<client>\\S+)\\) )?(?:\\(libraries-(?<libraries>\\S+)\\) )?"
              + "(?:\\(by-(?<basis>[a-z]+)\\.(?<revision>\\d*)\\.(?<line>\\d*)"
              + "\\.(?<workflow>\\p{XDigit}*)\\.(?<parent>\\w*)\\) )?(?<reason>.*)",
          Pattern.DOTALL);
  private static final String APPLICATION_PREFIX = "application_";

  private final Decision decision;
  private final String cluster;

  /**
   * Records a decision.
   *
   * @param cluster the YARN cluster whose node made it, in letters and digits
   */
  public Pin(Decision decision, String cluster) {
    this.decision = decision;
    this.cluster = cluster;
  }

  public static Pin decode(String name) {
    String[] fields = name.split(",", -1);
    if (!fields[0].equals(FORMAT) || fields.length != FIELDS || !Runtimes.isName(fields[1])) {
      throw new CrossfadeException(
          Printable.quote(name)
              + " is not a pin in format "
              + FORMAT
              + ", which this release of Crossfade reads");
    }
    HadoopVersion own = fields[3].isEmpty() ? null : HadoopVersion.of(fields[3]);
    try {
      Matcher notes = NOTES.matcher(URLDecoder.decode(fields[5], UTF_8.name()));
      if (!notes.matches()) {
        throw new AssertionError("each part of the pattern may be empty");
      }
      Decision decision =
          new Decision(fields[1], HadoopVersion.of(fields[2]), own, notes.group("reason"))
              .forOldJob(note(notes, "client"), note(notes, "libraries").map(HadoopVersion::of));
      return new Pin(
          decision.with(
              note(notes, "basis").map(Basis::named).orElse(Basis.UNKNOWN),
              new Provenance(
                  note(notes, "revision").map(Long::valueOf),
                  note(notes, "line").map(Integer::valueOf),
                  note(notes, "workflow").map(RecurringJob::parse),
                  note(notes, "parent").map(id -> APPLICATION_PREFIX + id))),
          fields[4]);
    } catch (UnsupportedEncodingException | IllegalArgumentException e) {
      throw new CrossfadeException(Printable.quote(name) + " is a damaged pin", e);
    }
  }

  private static Optional<String> note(Matcher notes, String name) {
    return Optional.ofNullable(notes.group(name)).filter(value -> !value.isEmpty());
  }

  /** The stored form. A reason that does not fit is cut short. */
  public String encode() {
    String own = decision.ownHadoop().map(HadoopVersion::toString).orElse("");
    String notes =
        decision.hadoop2Client().map(client -> "(client-" + client + ") ").orElse("")
            + decision.oldLibraries().map(version -> "(libraries-" + version + ") ").orElse("")
            + provenanceNote();
    String head =
        String.join(
            ",",
            FORMAT,
            decision.runtime(),
            decision.version().toString(),
            own,
            cluster,
            encode(notes));
    String reason = decision.reason();
    String name = head + encode(reason);
    // Each character takes at least one byte.
    for (int kept = Math.min(reason.length(), MAX_LENGTH); name.length() > MAX_LENGTH; kept--) {
      name = head + encode(reason.substring(0, kept)) + "...";
    }
    return name;
  }

  private String provenanceNote() {
    Provenance provenance = decision.provenance();
    if (decision.basis() == Basis.UNKNOWN && !provenance.workflow.isPresent()) {
      return "";
    }
    return String.format(
        "(by-%s.%s.%s.%s.%s) ",
        decision.basis(),
        provenance.policyRevision.map(String::valueOf).orElse(""),
        provenance.clientLine.map(String::valueOf).orElse(""),
        provenance.workflow.map(RecurringJob::format).orElse(""),
        provenance.parent.map(id -> id.substring(APPLICATION_PREFIX.length())).orElse(""));
  }

  private static String encode(String text) {
    try {
      // Hadoop's shell takes a star in a name for a glob.
      return URLEncoder.encode(text, UTF_8.name()).replace("*", "%2A");
    } catch (UnsupportedEncodingException e) {
      throw new AssertionError(e);
    }
  }

  public Decision decision() {
    return decision;
  }

  public String cluster() {
    return cluster;
  }
}
