package dev.crossfade.selector.state;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.PolicyText;
import java.util.Arrays;
import java.util.List;

/** Who published a revision, and why. It is stored as two comments after the first line. */
public final class RevisionNote {
  public static final RevisionNote NONE = new RevisionNote("", "");

  private static final String AUTHOR = PolicyText.NOTE + "Author: ";
  private static final String REASON = PolicyText.NOTE + "Reason: ";
  private static final int MAX_REASON_LENGTH = 1_000;

  /** As the command's host named them. Empty if the revision does not say. */
  public final String author;

  /** One line, which may be empty. */
  public final String reason;

  private RevisionNote(String author, String reason) {
    this.author = Printable.line(author.trim());
    this.reason = Printable.line(reason.trim());
  }

  public static RevisionNote of(String author, String reason) {
    if (reason.length() > MAX_REASON_LENGTH) {
      throw new CrossfadeException(
          "the reason is longer than the limit of " + MAX_REASON_LENGTH + " characters");
    }
    return new RevisionNote(author, reason);
  }

  static RevisionNote in(String text) {
    String[] lines = text.split("\n", 4);
    return lines.length == 4 && lines[1].startsWith(AUTHOR) && lines[2].startsWith(REASON)
        ? new RevisionNote(lines[1].substring(AUTHOR.length()), lines[2].substring(REASON.length()))
        : NONE;
  }

  List<String> lines() {
    return Arrays.asList(AUTHOR + author, REASON + reason);
  }
}
