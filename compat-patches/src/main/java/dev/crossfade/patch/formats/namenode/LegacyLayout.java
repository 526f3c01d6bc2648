package dev.crossfade.patch.formats.namenode;

import dev.crossfade.patch.common.OldRelease;
import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.selector.Names;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSEditLog;
import org.apache.hadoop.hdfs.server.namenode.FSImage;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.UnsupportedActionException;

/** Whether a NameNode writes Hadoop 2's layout, and what it says when that is in the way. */
final class LegacyLayout {
  static final int VERSION = OldRelease.NAME_NODE_LAYOUT;

  private LegacyLayout() {}

  /** Also during the rolling upgrade that commits, so that all NameNodes change at one edit. */
  static boolean isWrittenBy(FSNamesystem namesystem) {
    return namesystem.getEffectiveLayoutVersion() == VERSION;
  }

  /** It reads the settings, so ask only once the case at hand is known to matter. */
  static boolean isWrittenFor27By(FSNamesystem namesystem) throws IOException {
    return isWrittenBy(namesystem)
        && OldRelease.is27(
            (Configuration) PrivateMembers.read(FSImage.class, namesystem.getFSImage(), "conf"));
  }

  /**
   * Whether to refuse an edit that Hadoop 2 cannot replay, so ask this last. An edit in the log
   * must never be refused: in a replay, when no segment is open, it is noted for a repair.
   */
  static boolean isBeingLoggedBy(FSDirectory tree) throws IOException {
    FSNamesystem namesystem = namesystemOf(tree);
    if (!isWrittenBy(namesystem)) {
      return false;
    }
    if ((Boolean)
        PrivateMembers.get(FSEditLog.class, namesystem.getEditLog(), "isSegmentOpenWithoutLock")) {
      return true;
    }
    NameNodeRepair.noteNewerFeature(namesystem);
    return false;
  }

  static FSNamesystem namesystemOf(FSDirectory tree) throws IOException {
    return (FSNamesystem) PrivateMembers.get(FSDirectory.class, tree, "getFSNamesystem");
  }

  static UnsupportedActionException refusal(String what) {
    return new UnsupportedActionException(
        what
            + " is refused while HDFS keeps Hadoop 2's formats, which cannot hold it."
            + " To allow it, and give up the downgrade to Hadoop 2, set "
            + Names.FORMATS
            + "=hadoop3 in a rolling upgrade, and finalize that upgrade.");
  }

  static UnsupportedActionException refusalFor27(String what) {
    return new UnsupportedActionException(
        refusal(what).getMessage()
            + " If the cluster came from 2.10, which can hold it, set "
            + OldRelease.KEY
            + "=2.10.");
  }
}
