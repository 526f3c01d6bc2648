package dev.crossfade.patch.namenode;

import dev.crossfade.patch.conf.OldRelease;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.namenode.FSImage;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;

/** The release that may have to read what a NameNode writes. */
final class DowngradeTarget {
  private DowngradeTarget() {}

  /** It reads the settings, so ask only once the case at hand is known to matter. */
  static boolean is27(FSNamesystem namesystem) throws IOException {
    return OldLayout.isWrittenBy(namesystem)
        && OldRelease.is27(
            (Configuration) Internals.read(FSImage.class, namesystem.getFSImage(), "conf"));
  }
}
