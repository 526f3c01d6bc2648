package dev.crossfade.patch.interop.logs;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;

/**
 * A stock Hadoop 3 {@code yarn logs} looks for older logs in {@code logs-tfile/APP}, where Hadoop 2
 * never put any. If that path does not exist, the NameNode now answers reads of it from {@code
 * logs/APP}, under that directory's permissions. The alternative is to store every log twice.
 */
final class LogAliasPatch extends Patch {
  private static final String SERVER = "hdfs.server.namenode.NameNodeRpcServer";

  LogAliasPatch() {
    super(
        Declaration.interop("log-alias").upstream("YARN-6929"),
        new Change(SERVER, "getFileInfo(String)", Redirect.class).in(ProcessType.NAME_NODE),
        new Change(SERVER, "getListing(String,byte[],boolean)", Redirect.class)
            .in(ProcessType.NAME_NODE),
        new Change(SERVER, "getBlockLocations(String,long,long)", Redirect.class)
            .in(ProcessType.NAME_NODE));
  }

  static final class Redirect {
    private static final String APPLICATION = LogDirectories.FORMAT + "/application_";

    @Advice.OnMethodEnter
    static void enter(
        @Advice.This ClientProtocol nameNode,
        @Advice.Argument(value = 0, readOnly = false) String path)
        throws IOException {
      if (path.contains(APPLICATION)) {
        path = resolve(nameNode, path);
      }
    }

    static String resolve(ClientProtocol nameNode, String path) throws IOException {
      int format = path.lastIndexOf(APPLICATION);
      boolean isLog = path.substring(format + APPLICATION.length()).matches("\\d+_\\d+(/[^/]+)?");
      // Unlike getFileInfo, this call does not come back here.
      if (!isLog || nameNode.getFileLinkInfo(path) != null) {
        return path;
      }
      return (path.substring(0, format) + path.substring(format + LogDirectories.FORMAT.length()))
          .replace("//", "/");
    }
  }
}
