package dev.crossfade.cluster.topology;

import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.util.StringUtils;

/** The JournalNodes that a value of {@code dfs.namenode.shared.edits.dir} names. */
public final class SharedEdits {
  public static final String KEY = "dfs.namenode.shared.edits.dir";

  private static final Pattern QUORUM = Pattern.compile("qjournal://([^/]+)/([^/,]*)");

  /** The host and RPC port of each, in the order of the setting. */
  public final List<String> journalNodes;

  public final String journalId;

  private SharedEdits(String addresses, String journalId) {
    this.journalNodes =
        StringUtils.getTrimmedStringCollection(addresses, ";").stream()
            .map(address -> Addresses.withPort(address, 8485))
            .collect(toList());
    this.journalId = journalId;
  }

  /** Empty if the edits are not on JournalNodes. */
  public static Optional<SharedEdits> parse(String value) {
    Matcher quorum = QUORUM.matcher(value);
    return quorum.find()
        ? Optional.of(new SharedEdits(quorum.group(1), quorum.group(2)))
        : Optional.empty();
  }
}
