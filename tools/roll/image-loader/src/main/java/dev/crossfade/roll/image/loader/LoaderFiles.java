package dev.crossfade.roll.image.loader;

/**
 * How {@link ImageLoader} and its caller talk: files in its working directory, and an exit code.
 */
public final class LoaderFiles {
  /** The NameNode's storage directory. */
  public static final String STORAGE = "name";

  /** Written by the loader: the {@link ListingEntry entries}, compressed with gzip. */
  public static final String LISTING = "listing.gz";

  /**
   * The inode ids of directories that have been snapshottable, one on each line. The loader adds to
   * those that it is given.
   */
  public static final String SNAPSHOTTABLE = "snapshottable";

  /** Written last by the loader: properties with the three keys below. */
  public static final String REPORT = "report.properties";

  public static final String DIGEST = "digest";
  public static final String ENTRIES = "entries";
  public static final String LAST_TXID = "lastTxId";

  /** The argument that makes the loader save an image. */
  public static final String SAVE = "save";

  /** The exit code that says that Hadoop could not load, list or save the namespace. */
  public static final int HADOOP_FAILED = 10;

  private LoaderFiles() {}
}
