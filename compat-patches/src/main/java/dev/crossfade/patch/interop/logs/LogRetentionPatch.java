package dev.crossfade.patch.interop.logs;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.slf4j.LoggerFactory;

/**
 * Each version's history server expires aggregated logs in its own layout only, and the others stay
 * for ever. This runs its own rule over the other layout as well.
 */
final class LogRetentionPatch extends Patch {
  LogRetentionPatch() {
    super(
        Declaration.interop("log-retention").upstream("YARN-6929"),
        new Change(
                "yarn.logaggregation.AggregatedLogDeletionService$LogDeletionTask",
                "run()",
                ExpireOtherLayout.class)
            .in(ProcessType.HISTORY_SERVER));
  }

  static final class ExpireOtherLayout {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Origin("#t") String task,
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.FieldValue("suffix") String ownLayout,
        @Advice.FieldValue("remoteRootLogDir") Path root,
        @Advice.FieldValue("retentionMillis") long retention,
        @Advice.FieldValue("rmClient") ApplicationClientProtocol yarn) {
      long cutoff = System.currentTimeMillis() - retention;
      for (FileStatus user : directoriesIn(root, conf, task)) {
        for (FileStatus layout : directoriesIn(user.getPath(), conf, task)) {
          if (isOther(layout.getPath().getName(), ownLayout, conf)) {
            expire(layout, cutoff, conf, yarn, task);
          }
        }
      }
    }

    static boolean isOther(String layout, String ownLayout, Configuration conf) {
      if (!ownLayout.equals(LogDirectories.BUCKET)) {
        return layout.startsWith(LogDirectories.BUCKET);
      }
      String suffix = conf.get("yarn.nodemanager.remote-app-log-dir-suffix", "logs");
      return layout.equals(suffix) || layout.equals(suffix + "-ifile");
    }

    static void expire(
        FileStatus layout,
        long cutoff,
        Configuration conf,
        ApplicationClientProtocol yarn,
        String log) {
      boolean hasBuckets = layout.getPath().getName().startsWith(LogDirectories.BUCKET);
      for (FileStatus parent :
          hasBuckets
              ? directoriesIn(layout.getPath(), conf, log)
              : Collections.singletonList(layout)) {
        try {
          deleteOldLogDirsFrom(
              parent.getPath(), cutoff, parent.getPath().getFileSystem(conf), yarn);
        } catch (IOException | RuntimeException e) {
          // Anything that escapes would end the timer, and with it all retention.
          LoggerFactory.getLogger(log).warn("Cannot expire the logs in " + parent.getPath(), e);
        }
      }
    }

    static List<FileStatus> directoriesIn(Path parent, Configuration conf, String log) {
      List<FileStatus> directories = new ArrayList<>();
      try {
        for (FileStatus child : parent.getFileSystem(conf).listStatus(parent)) {
          if (child.isDirectory()) {
            directories.add(child);
          }
        }
      } catch (IOException e) {
        LoggerFactory.getLogger(log).warn("Cannot list " + parent + ": " + e);
      }
      return directories;
    }

    static native void deleteOldLogDirsFrom(
        Path parent, long cutoff, FileSystem files, ApplicationClientProtocol yarn);
  }
}
