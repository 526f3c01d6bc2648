package dev.crossfade.roll.image.loader;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.hdfs.server.namenode.snapshot.Snapshot;

/**
 * The views in which a path can be read, by number: 0 is the present, and the snapshots of the
 * directory above it follow, oldest first.
 */
final class Views {
  static final int PRESENT = 0;

  private final List<Snapshot> snapshots = new ArrayList<>();
  private final List<String> roots = new ArrayList<>();

  /** Returns these views and one for each of a directory's snapshots. */
  Views with(String directory, List<Snapshot> taken) {
    Views more = new Views();
    more.snapshots.addAll(snapshots);
    more.roots.addAll(roots);
    for (Snapshot snapshot : taken) {
      more.snapshots.add(snapshot);
      more.roots.add(directory.equals("/") ? "" : directory);
    }
    return more;
  }

  int size() {
    return snapshots.size() + 1;
  }

  int snapshotId(int view) {
    return view == PRESENT ? Snapshot.CURRENT_STATE_ID : snapshots.get(view - 1).getId();
  }

  /** The path that reads this view, or an empty one for the present. */
  String snapshotPath(int view, String path) {
    if (view == PRESENT) {
      return "";
    }
    String root = roots.get(view - 1);
    return root
        + "/.snapshot/"
        + snapshots.get(view - 1).getRoot().getLocalName()
        + path.substring(root.length());
  }

  /** Such as {@code 0,2-5}. */
  static String ranges(BitSet views) {
    StringJoiner ranges = new StringJoiner(",");
    int first = views.nextSetBit(0);
    while (first >= 0) {
      int last = views.nextClearBit(first) - 1;
      ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
      first = views.nextSetBit(last + 1);
    }
    return ranges.toString();
  }
}
