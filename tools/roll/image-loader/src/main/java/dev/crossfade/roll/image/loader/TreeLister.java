package dev.crossfade.roll.image.loader;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.snapshot.Snapshot;
import org.apache.hadoop.hdfs.util.ReadOnlyList;

/**
 * Lists every path, in the present and in every snapshot. One walk serves all views, so a path that
 * a thousand snapshots share unchanged costs one entry. It holds only the directories on its way.
 */
final class TreeLister {
  private final InodeDescriber describer;
  private final ListingWriter out;

  TreeLister(InodeDescriber describer, ListingWriter out) {
    this.describer = describer;
    this.out = out;
  }

  /** An inode, and the views in which a path leads to it. */
  private static final class Target {
    final INode inode;
    final BitSet views;

    Target(INode inode, BitSet views) {
      this.inode = inode;
      this.views = views;
    }

    /** The views, in groups within which Hadoop gives one answer. */
    List<BitSet> distinctViews() {
      boolean hasDiffs =
          inode.isFile()
              ? inode.asFile().isWithSnapshot()
              : inode.isDirectory() && inode.asDirectory().isWithSnapshot();
      return hasDiffs
          ? views.stream().mapToObj(TreeLister::only).collect(toList())
          : Collections.singletonList(views);
    }
  }

  void list(INode root) throws IOException {
    list("/", Collections.singletonList(new Target(root, only(Views.PRESENT))), new Views());
  }

  private void list(String path, List<Target> reached, Views above) throws IOException {
    Views views = above;
    List<Target> targets = new ArrayList<>();
    for (Target target : reached) {
      List<Snapshot> snapshots = InodeDescriber.snapshotsOf(target.inode);
      if (snapshots.isEmpty() || !target.views.get(Views.PRESENT)) {
        targets.add(target);
      } else {
        views = above.with(path, snapshots);
        BitSet more = (BitSet) target.views.clone();
        more.set(above.size(), views.size());
        targets.add(new Target(target.inode, more));
      }
    }
    listStates(path, targets, views);
    String prefix = path.equals("/") ? path : path + "/";
    for (List<Target> child : childrenOf(path, targets, views)) {
      list(prefix + child.get(0).inode.getLocalName(), child, views);
    }
  }

  private void listStates(String path, List<Target> targets, Views views) throws IOException {
    Map<String, BitSet> states = new HashMap<>();
    INode present = targets.get(0).inode;
    for (Target target : targets) {
      if (target.views.get(Views.PRESENT)) {
        present = target.inode;
      }
      for (BitSet alike : target.distinctViews()) {
        String state = read(path, alike, views, id -> describer.describe(target.inode, id));
        states.computeIfAbsent(state, first -> new BitSet()).or(alike);
      }
    }
    List<Map.Entry<String, BitSet>> ordered = new ArrayList<>(states.entrySet());
    ordered.sort(Comparator.comparingInt(state -> state.getValue().nextSetBit(0)));
    for (Map.Entry<String, BitSet> state : ordered) {
      int view = state.getValue().nextSetBit(0);
      Fields fields = Fields.after(state.getKey());
      if (views.size() > 1) {
        fields.add("views", Views.ranges(state.getValue()));
      }
      if (view == Views.PRESENT) {
        describer.addPresent(present, path, fields);
      }
      out.add(new ListingEntry(path, view, views.snapshotPath(view, path), fields.toString()));
    }
  }

  /** For each name that the directory has in any view, in order, what it leads to. */
  private static Iterable<List<Target>> childrenOf(String path, List<Target> targets, Views views)
      throws IOException {
    Map<byte[], List<Target>> byName = new TreeMap<>(ListingEntry::compareKeys);
    for (Target target : targets) {
      if (target.inode.isDirectory()) {
        for (BitSet alike : target.distinctViews()) {
          for (INode child : read(path, alike, views, id -> childrenOf(target.inode, id))) {
            add(
                child,
                alike,
                byName.computeIfAbsent(child.getLocalNameBytes(), name -> new ArrayList<>(1)));
          }
        }
      }
    }
    return byName.values();
  }

  /** By size and index, as a client's listing is. A damaged snapshot's iterator gives others. */
  private static List<INode> childrenOf(INode directory, int snapshotId) {
    ReadOnlyList<INode> children = directory.asDirectory().getChildrenList(snapshotId);
    List<INode> copy = new ArrayList<>(children.size());
    for (int i = 0; i < children.size(); i++) {
      copy.add(children.get(i));
    }
    return copy;
  }

  private static void add(INode child, BitSet views, List<Target> ofSameName) {
    for (Target known : ofSameName) {
      if (known.inode.getId() == child.getId()) {
        known.views.or(views);
        return;
      }
    }
    ofSameName.add(new Target(child, (BitSet) views.clone()));
  }

  /** Asks Hadoop about the first of these views, and names the path if it cannot answer. */
  private static <T> T read(String path, BitSet alike, Views views, IntFunction<T> bySnapshotId)
      throws IOException {
    int view = alike.nextSetBit(0);
    try {
      return bySnapshotId.apply(views.snapshotId(view));
    } catch (RuntimeException | AssertionError e) {
      throw new IOException(
          (view == Views.PRESENT ? path : views.snapshotPath(view, path)) + ": " + e, e);
    }
  }

  private static BitSet only(int view) {
    BitSet views = new BitSet();
    views.set(view);
    return views;
  }
}
