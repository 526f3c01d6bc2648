package dev.crossfade.patch.formats.namenode;

import dev.crossfade.patch.common.OldRelease;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.namenode.FSImage;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;

/** The release that may have to read what a NameNode writes. */
final class DowngradeTarget {
  private DowngradeTarget() {}

  /** It reads the settings, so ask only once the case at hand is known to matter. */
  static boolean is27(FSNamesystem namesystem) throws IOException {
    return LegacyLayout.isWrittenBy(namesystem)
        && OldRelease.is27(
            (Configuration) PrivateMembers.read(FSImage.class, namesystem.getFSImage(), "conf"));
  }
}
