package dev.crossfade.patch.interop.logs;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * The layouts of aggregated logs below a user's directory. Hadoop 2 has {@code logs/APP}. Hadoop 3
 * has {@code bucket-logs-tfile/NNNN/APP} (YARN-6929), and also reads {@code logs-tfile/APP}.
 */
final class LogDirectories {
  static final String BUCKET = "bucket-";
  static final String FORMAT = "-tfile";
  static final String UTILS = "yarn.logaggregation.LogAggregationUtils";
  static final String HAS_BUCKETS = "getRemoteBucketDir";

  private LogDirectories() {}

  /** Hadoop 2's name for the directory that Hadoop 3 calls by this suffix. */
  static String oldSuffix(String suffix) {
    return suffix.endsWith(FORMAT)
        ? suffix.substring(0, suffix.length() - FORMAT.length())
        : suffix;
  }

  /** Where Hadoop 2 has this file or directory of Hadoop 3's layout. */
  static Path inOldLayout(Path path, String suffix) {
    List<String> below = new ArrayList<>();
    Path directory = path;
    while (directory != null && !directory.getName().equals(BUCKET + suffix)) {
      below.add(0, directory.getName());
      directory = directory.getParent();
    }
    if (directory == null) {
      return path;
    }
    String old = oldSuffix(suffix);
    Path result = old.isEmpty() ? directory.getParent() : new Path(directory.getParent(), old);
    for (int afterNumber = 1; afterNumber < below.size(); afterNumber++) {
      result = new Path(result, below.get(afterNumber));
    }
    return result;
  }
}
