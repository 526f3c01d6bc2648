package dev.crossfade.patch.extras.clients;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.protocol.proto.ClientNamenodeProtocolProtos.CreateRequestProto;
import org.apache.hadoop.hdfs.protocol.proto.ClientNamenodeProtocolProtos.MkdirsRequestProto;
import org.apache.hadoop.ipc.protobuf.IpcConnectionContextProtos.IpcConnectionContextProto;
import org.jspecify.annotations.Nullable;

/**
 * The audit log does not say which Hadoop a caller runs. Each line now ends with {@code version=},
 * so that every other field keeps its place. Hadoop writes some of a client's text unescaped, which
 * could pass for that field or for a line, so this escapes it.
 */
final class AuditVersionPatch extends Patch {
  private static final String NAMESYSTEM = "hdfs.server.namenode.FSNamesystem";
  private static final String OLD_LOGGER = NAMESYSTEM + "$DefaultAuditLogger";
  private static final String NEW_LOGGER = "$FSNamesystemAuditLogger";
  private static final String CONNECTION = "ipc.Server$Connection";
  private static final String REQUESTS =
      "hdfs.protocolPB.ClientNamenodeProtocolServerSideTranslatorPB";

  private static final String EVENT =
      "logAuditEvent(boolean,String,InetAddress,String,String,String,FileStatus,";
  private static final String CALLER = "UserGroupInformation,DelegationTokenSecretManager)";
  private static final String EVENT_WITH_CONTEXT = EVENT + "CallerContext," + CALLER;

  AuditVersionPatch() {
    super(
        Declaration.extra("audit-version"),
        change(CONNECTION, "authorizeConnection()", KeepVersion.class),
        proof("create(RpcController,CreateRequestProto)", CreateProves.class),
        proof("mkdirs(RpcController,MkdirsRequestProto)", MkdirsProves.class),
        oldLogger(EVENT + CALLER, Escape.class).unless(OLD_LOGGER, "CallerContext"),
        oldLogger(EVENT_WITH_CONTEXT, Escape.class).when(OLD_LOGGER, "CallerContext"),
        newLogger(EVENT_WITH_CONTEXT, Escape.class),
        oldLogger(EVENT + CALLER, EscapePaths.class)
            .unless(OLD_LOGGER, "CallerContext")
            .unless(OLD_LOGGER, "escapeJava"),
        oldLogger(EVENT_WITH_CONTEXT, EscapePaths.class)
            .when(OLD_LOGGER, "CallerContext")
            .unless(OLD_LOGGER, "escapeJava"),
        oldLogger("logAuditMessage(String)", AddVersion.class),
        newLogger("logAuditMessage(String)", AddVersion.class));
  }

  private static Change change(String type, String method, Class<?> advice) {
    return new Change(type, method, advice).in(ProcessType.NAME_NODE);
  }

  private static Change oldLogger(String method, Class<?> advice) {
    return change(OLD_LOGGER, method, advice).unless(NAMESYSTEM, NEW_LOGGER);
  }

  private static Change newLogger(String method, Class<?> advice) {
    return change(NAMESYSTEM + NEW_LOGGER, method, advice).when(NAMESYSTEM, NEW_LOGGER);
  }

  /** Only Hadoop 3 sends the permission from before the umask (HDFS-6962). */
  private static Change proof(String method, Class<?> advice) {
    return change(REQUESTS, method, advice).when("fs.permission.FsCreateModes");
  }

  static final class KeepVersion {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue(value = "connectionContext", readOnly = false)
            IpcConnectionContextProto context) {
      context = CallerVersion.keptFor(context);
    }
  }

  static final class CreateProves {
    @Advice.OnMethodEnter(suppress = ReflectiveOperationException.class)
    static void enter(@Advice.Argument(1) CreateRequestProto request)
        throws ReflectiveOperationException {
      if (request.hasUnmasked()) {
        CallerVersion.provenHadoop3();
      }
    }
  }

  static final class MkdirsProves {
    @Advice.OnMethodEnter(suppress = ReflectiveOperationException.class)
    static void enter(@Advice.Argument(1) MkdirsRequestProto request)
        throws ReflectiveOperationException {
      if (request.hasUnmasked()) {
        CallerVersion.provenHadoop3();
      }
    }
  }

  static final class Escape {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(value = 1, readOnly = false) @Nullable String user,
        @Advice.Argument(value = 6, readOnly = false) @Nullable FileStatus status) {
      user = AuditText.escaped(user);
      status = AuditText.escaped(status);
    }
  }

  static final class EscapePaths {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(value = 4, readOnly = false) @Nullable String source,
        @Advice.Argument(value = 5, readOnly = false) @Nullable String target) {
      source = AuditText.escaped(source);
      target = AuditText.escaped(target);
    }
  }

  static final class AddVersion {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(value = 0, readOnly = false) String line) {
      line =
          AuditText.withEscapedContext(line).concat("\tversion=").concat(CallerVersion.current());
    }
  }
}
