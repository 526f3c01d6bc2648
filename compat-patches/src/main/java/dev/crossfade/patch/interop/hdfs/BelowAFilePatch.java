package dev.crossfade.patch.interop.hdfs;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.FileNotFoundException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * A path that leads through a file does not exist, and Hadoop 2.7 treats it so. Later NameNodes
 * deny access to it instead. Now deleting it returns false again, and opening it finds no file.
 */
final class BelowAFilePatch extends Patch {
  private static final String SERVER = "hdfs.server.namenode.NameNodeRpcServer";
  private static final String CHECKER = "hdfs.server.namenode.FSPermissionChecker";
  private static final String SYMPTOM = " (is not a directory)";

  BelowAFilePatch() {
    super(
        Declaration.interop("below-a-file").since(ReleaseLine.V2_10),
        new Change(SERVER, "delete(String,boolean)", Delete.class)
            .in(ProcessType.NAME_NODE)
            .when(CHECKER, SYMPTOM),
        new Change(SERVER, "getBlockLocations(String,long,long)", Open.class)
            .in(ProcessType.NAME_NODE)
            .when(CHECKER, SYMPTOM));
  }

  static final class Delete {
    @Advice.OnMethodExit(onThrowable = AccessControlException.class)
    static void exit(
        @Advice.Argument(0) String path,
        @Advice.Thrown(readOnly = false) @Nullable Throwable failure) {
      if (failure != null && Open.isBelowAFile(path, failure)) {
        failure = null;
      }
    }
  }

  static final class Open {
    @Advice.OnMethodExit(onThrowable = AccessControlException.class)
    static void exit(
        @Advice.Argument(0) String path,
        @Advice.Thrown(readOnly = false) @Nullable Throwable failure) {
      if (failure != null && isBelowAFile(path, failure)) {
        failure = new FileNotFoundException("File does not exist: " + path);
      }
    }

    /** A real denial may quote any name, but never begins with a part of the path. */
    static boolean isBelowAFile(String path, Throwable denial) {
      String message = String.valueOf(denial.getMessage());
      return message.endsWith(SYMPTOM)
          && path.startsWith(message.substring(0, message.length() - SYMPTOM.length()) + "/");
    }
  }
}
