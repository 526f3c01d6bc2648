package dev.crossfade.patch.interop.linkage;

/**
 * Becomes {@code DFSInputStream.ReadStatistics}. Each kind of read is a part of the one before it:
 * any, local, short-circuit, and zero-copy.
 */
public class OldReadStatistics {
  private long remote;
  private long localThroughDataNode;
  private long shortCircuitWithCopy;
  private long zeroCopy;

  public OldReadStatistics() {}

  public OldReadStatistics(OldReadStatistics other) {
    remote = other.remote;
    localThroughDataNode = other.localThroughDataNode;
    shortCircuitWithCopy = other.shortCircuitWithCopy;
    zeroCopy = other.zeroCopy;
  }

  public long getTotalBytesRead() {
    return remote + getTotalLocalBytesRead();
  }

  public long getRemoteBytesRead() {
    return remote;
  }

  public long getTotalLocalBytesRead() {
    return localThroughDataNode + getTotalShortCircuitBytesRead();
  }

  public long getTotalShortCircuitBytesRead() {
    return shortCircuitWithCopy + zeroCopy;
  }

  public long getTotalZeroCopyBytesRead() {
    return zeroCopy;
  }

  // These have Hadoop 2's names and access, as a job's bundled copy of its class may take our
  // place.

  void addRemoteBytes(long bytes) {
    remote += bytes;
  }

  void addLocalBytes(long bytes) {
    localThroughDataNode += bytes;
  }

  void addShortCircuitBytes(long bytes) {
    shortCircuitWithCopy += bytes;
  }

  void addZeroCopyBytes(long bytes) {
    zeroCopy += bytes;
  }
}
