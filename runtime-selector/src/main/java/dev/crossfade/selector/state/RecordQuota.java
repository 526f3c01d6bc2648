package dev.crossfade.selector.state;

import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.FileSystem;

/** Keeps the records from using up a quota on the state directory, which would stop new pins. */
public final class RecordQuota {
  /** The NameNode walks the whole directory for a summary. */
  private static final Duration PERIOD_WITHOUT_QUOTA = Duration.ofMinutes(10);

  private final Configuration conf;
  private long due = System.nanoTime();

  public RecordQuota(Configuration conf) {
    this.conf = conf;
  }

  /** Refuses once half of a quota is used. */
  public void requireRoomIn(StateDirectory state) throws IOException {
    if (System.nanoTime() - due < 0) {
      return;
    }
    ContentSummary used;
    // A FileContext's summary has no quotas.
    try (FileSystem files = FileSystem.newInstance(state.root().toUri(), conf)) {
      used = files.getContentSummary(state.root());
    }
    if (isHalfUsed(used.getQuota(), used.getFileCount() + used.getDirectoryCount())
        || isHalfUsed(used.getSpaceQuota(), used.getSpaceConsumed())) {
      throw new CrossfadeException(
          "half of the quota on "
              + state.root()
              + " is used, and the rest is kept for pins and the policy. Raise the quota");
    }
    if (used.getQuota() < 0 && used.getSpaceQuota() < 0) {
      due = System.nanoTime() + PERIOD_WITHOUT_QUOTA.toNanos();
    }
  }

  private static boolean isHalfUsed(long quota, long used) {
    return quota >= 0 && used > quota / 2;
  }
}
