package dev.crossfade.patch.interop.logs;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.logaggregation.LogAggregationUtils;
import org.jspecify.annotations.Nullable;

/**
 * Neither version looks for aggregated logs where the other puts them. Now a Hadoop 3 NodeManager
 * writes Hadoop 2's layout, and a Hadoop 3 reader looks there too.
 */
final class LogLayoutPatch extends Patch {
  LogLayoutPatch() {
    super(
        Declaration.interop("log-layout").since(ReleaseLine.V3_3).upstream("YARN-6929"),
        writer("checkExists(FileSystem,Path,FsPermission)", MoveDirectory.class),
        writer("createDir(FileSystem,Path,FsPermission)", MoveDirectory.class),
        writer("getRemoteNodeLogFileForApp(ApplicationId,String,NodeId)", MoveFile.class),
        new Change(
                LogDirectories.UTILS,
                "getOlderRemoteAppLogDir(Configuration,ApplicationId,String,Path,String)",
                Read.class)
            .in(ProcessType.HISTORY_SERVER, ProcessType.NODE_MANAGER, ProcessType.CLIENT)
            .when(LogDirectories.UTILS, LogDirectories.HAS_BUCKETS));
  }

  private static Change writer(String method, Class<?> advice) {
    return new Change(
            "yarn.logaggregation.filecontroller.LogAggregationFileController", method, advice)
        .in(ProcessType.NODE_MANAGER)
        .when(LogDirectories.UTILS, LogDirectories.HAS_BUCKETS);
  }

  static final class MoveDirectory {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(value = 1, readOnly = false) Path directory,
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.FieldValue("remoteRootLogDirSuffix") String suffix) {
      if (LogAggregationUtils.isOlderPathEnabled(conf)) {
        directory = LogDirectories.inOldLayout(directory, suffix);
      }
    }
  }

  static final class MoveFile {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Return(readOnly = false) Path file,
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.FieldValue("remoteRootLogDirSuffix") String suffix) {
      if (LogAggregationUtils.isOlderPathEnabled(conf)) {
        file = LogDirectories.inOldLayout(file, suffix);
      }
    }
  }

  static final class Read {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) Configuration conf,
        @Advice.Argument(1) ApplicationId application,
        @Advice.Argument(2) @Nullable String user,
        @Advice.Argument(3) Path root,
        @Advice.Argument(value = 4, readOnly = false) @Nullable String suffix)
        throws IOException {
      if (suffix != null && suffix.endsWith(LogDirectories.FORMAT)) {
        String old = LogDirectories.oldSuffix(suffix);
        FileStatus[] found =
            root.getFileSystem(conf)
                .globStatus(
                    LogAggregationUtils.getOlderRemoteAppLogDir(
                        application, user == null ? "*" : user, root, old));
        if (found != null && found.length > 0) {
          suffix = old;
        }
      }
    }
  }
}
