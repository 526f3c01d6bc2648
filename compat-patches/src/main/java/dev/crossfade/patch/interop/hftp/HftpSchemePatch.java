package dev.crossfade.patch.interop.hftp;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.net.URI;
import java.util.Locale;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/**
 * A task on Hadoop 3 finds no file system for the {@code hftp://} paths that its old client has put
 * into the job. Now it reads them through WebHDFS, which has the same address and takes the same
 * token.
 */
final class HftpSchemePatch extends Patch {
  private static final String WEB_HDFS = "hdfs.web.WebHdfsFileSystem";

  HftpSchemePatch() {
    super(
        Declaration.interop("hftp-scheme").since(ReleaseLine.V3_3).upstream("HDFS-5570"),
        onHadoop3(
            new Change("fs.FileSystem", "getFileSystemClass(String,Configuration)", Find.class)),
        onHadoop3(new Change(WEB_HDFS, "getDelegationToken()", UseOldToken.class)));
  }

  private static Change onHadoop3(Change change) {
    return change.in(ProcessType.CONTAINER).when("hdfs.DFSStripedInputStream").when(WEB_HDFS);
  }

  static final class Find {
    @Advice.OnMethodExit(onThrowable = UnsupportedFileSystemException.class)
    static void exit(
        @Advice.Argument(0) @Nullable String scheme,
        @Advice.Return(readOnly = false) Class<?> found,
        @Advice.Thrown(readOnly = false) @Nullable Throwable failure)
        throws IOException {
      if (failure != null && ("hftp".equals(scheme) || "hsftp".equals(scheme))) {
        found = FileSystem.getFileSystemClass("hftp".equals(scheme) ? "webhdfs" : "swebhdfs", null);
        failure = null;
      }
    }
  }

  /** The client has marked its token with the scheme. */
  static final class UseOldToken {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("uri") URI uri,
        @Advice.FieldValue("ugi") UserGroupInformation user,
        @Advice.FieldValue("tokenServiceName") Text service,
        @Advice.FieldValue(value = "canRefreshDelegationToken", readOnly = false) boolean refreshes,
        @Advice.FieldValue(value = "delegationToken", readOnly = false) @Nullable Token<?> token) {
      if (token == null && uri.getScheme().endsWith("ftp")) {
        Text kind = new Text(uri.getScheme().toUpperCase(Locale.ROOT) + " delegation");
        for (Token<?> held : user.getTokens()) {
          if (held.getKind().equals(kind) && held.getService().equals(service)) {
            token = held;
            refreshes = false;
          }
        }
      }
    }
  }
}
