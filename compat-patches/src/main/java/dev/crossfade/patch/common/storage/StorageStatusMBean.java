package dev.crossfade.patch.common.storage;

/** The JMX bean {@code Crossfade:name=Storage} of a Hadoop 3 daemon. */
public interface StorageStatusMBean {
  /** Whether a stock Hadoop 2 daemon can start on this daemon's storage, with all its data. */
  boolean getCanGoBack();

  /** Why it cannot, and the remedy. Empty if it can. */
  String getReason();

  /** The release line that the storage is kept for. Empty if none, or if all lines share it. */
  String getKeptFor();
}
