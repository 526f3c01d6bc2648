package dev.crossfade.it.hdfs.history;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The histories that corrupt a stock Hadoop 3 by itself, with no downgrade, and have no cure. */
public enum StockFault {
  /** The NameNode also erases the block that it was copying, which the snapshot needs. */
  DELETING_A_SNAPSHOTS_FILE_DURING_ITS_TRUNCATION(
      "createSnapshot .*; truncate [^;]* &; (put|create|delete|rename2) "),

  /** A replay finds the former replication. */
  LOWERING_REPLICATION_UNDER_A_STORAGE_TYPE_QUOTA(
      "setQuota [^;]* (DISK|SSD)( &)?; .*setReplication [^;]*$");

  private final Pattern lines;

  StockFault(String lines) {
    this.lines = Pattern.compile(lines);
  }

  /** Names a history that has been shrunk. */
  public static Optional<StockFault> in(List<String> history) {
    String text = String.join("; ", history);
    return Stream.of(values()).filter(fault -> fault.lines.matcher(text).find()).findFirst();
  }
}
