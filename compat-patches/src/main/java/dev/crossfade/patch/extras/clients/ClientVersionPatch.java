package dev.crossfade.patch.extras.clients;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.ipc.protobuf.IpcConnectionContextProtos.IpcConnectionContextProto;
import org.apache.hadoop.util.ProtoUtil;
import org.jspecify.annotations.Nullable;

/**
 * No Hadoop client tells a server its version. This one does, once for each connection. The caller
 * context could not carry it: 2.7 has none, and Hive and Spark set their own.
 */
final class ClientVersionPatch extends Patch {
  ClientVersionPatch() {
    super(
        Declaration.extra("client-version"),
        new Change(
            "util.ProtoUtil",
            "makeIpcConnectionContext(String,UserGroupInformation,AuthMethod)",
            Announce.class));
  }

  static final class Announce {
    private static @Nullable String version;

    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) IpcConnectionContextProto context)
        throws IOException {
      context = VersionField.addTo(context, version());
    }

    /** Not from VersionInfo, which 2.7 cannot load in a thread that has no context class loader. */
    static String version() {
      String known = version;
      if (known == null) {
        Properties info = new Properties();
        try (InputStream in =
            ProtoUtil.class.getResourceAsStream("/common-version-info.properties")) {
          if (in != null) {
            info.load(in);
          }
        } catch (IOException | IllegalArgumentException connectAnyway) {
          return "";
        }
        known = info.getProperty("version", "").trim();
        version = known;
      }
      return known;
    }
  }
}
