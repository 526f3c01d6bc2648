package dev.crossfade.roll.image;

/** What one Hadoop made of an image. */
public final class Load {
  /** Which Hadoop, on which image. */
  public final String title;

  /** The SHA-256 of the namespace's listing, or empty if it failed. */
  public final String digest;

  /** One for each path, for each other state that it has in snapshots, and for each token. */
  public final long entries;

  public final long lastTxId;

  /** Empty if it succeeded. */
  public final String failure;

  Load(String title, String digest, long entries, long lastTxId, String failure) {
    this.title = title;
    this.digest = digest;
    this.entries = entries;
    this.lastTxId = lastTxId;
    this.failure = failure;
  }

  static Load failed(String title, String failure) {
    return new Load(title, "", 0, 0, failure);
  }

  public boolean hasFailed() {
    return digest.isEmpty();
  }
}
