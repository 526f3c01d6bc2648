package dev.crossfade.patch.interop.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import javax.security.sasl.Sasl;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.security.token.block.BlockTokenIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * A client may open its handshake by naming the protection (QOP) that its block token holds
 * (HDFS-13541). The DataNode believes it unchecked, and applies it to all later clients too. A 2.10
 * client names bytes that it misreads from a Hadoop 3 token, and so shuts everyone out
 * (HDFS-16644).
 *
 * <p>Now such bytes are ignored, a request holds for its own connection alone, and it is refused
 * unless the DataNode's settings allow it or the token that the client authenticates with holds it.
 */
final class SaslQopPatch extends Patch {
  private static final String SERVER = "hdfs.protocol.datatransfer.sasl.SaslDataTransferServer";
  private static final String SASL = "hdfs.protocol.datatransfer.sasl.DataTransferSaslUtil";

  // Entries in a connection's SASL properties, which carry them from one class to the other.
  private static final String CONFIGURED = "crossfade.configured-qop";
  private static final String TOKEN = "crossfade.token";

  SaslQopPatch() {
    super(
        Declaration.interop("sasl-qop")
            .since(ReleaseLine.V2_10)
            .upstream("HDFS-13541", "HDFS-16644"),
        change(SERVER, "<init>(DNConf,BlockPoolTokenSecretManager)", ServerStarts.class),
        change(
            SERVER,
            "doSaslHandshake(Peer,OutputStream,InputStream,Map,CallbackHandler)",
            OwnProperties.class),
        change(
            SASL + "$SaslMessageWithHandshake",
            "<init>(byte[],byte[],String)",
            IgnoreMisreading.class),
        change(SERVER, "deserializeIdentifier(String)", NoteToken.class),
        change(SASL, "checkSaslComplete(SaslParticipant,Map)", CheckRequest.class));
  }

  private static Change change(String type, String method, Class<?> advice) {
    return new Change(type, method, advice)
        .in(ProcessType.DATA_NODE)
        .when(SERVER, "readSaslMessageWithHandshakeSecret");
  }

  static final class ServerStarts {
    /** Receives the token of the handshake that this thread conducts. */
    static @Nullable ThreadLocal<StringBuilder> token;

    @Advice.OnMethodExit
    static void exit(@Advice.This Object server) {
      prepare(server);
    }

    static void prepare(Object server) {
      // A test cluster starts several DataNodes in one JVM.
      synchronized (server.getClass()) {
        if (token == null) {
          token = new ThreadLocal<>();
        }
      }
    }
  }

  static final class OwnProperties {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(value = 3, readOnly = false) Map<String, Object> properties) {
      StringBuilder token = new StringBuilder();
      requireNonNull(ServerStarts.token).set(token);
      properties = new HashMap<>(properties);
      properties.put(CONFIGURED, properties.get(Sasl.QOP));
      properties.put(TOKEN, token);
    }
  }

  static final class IgnoreMisreading {
    private static final String QOP_LIST = "auth(-int|-conf)?(, ?auth(-int|-conf)?){0,2}";

    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(value = 1, readOnly = false) byte @Nullable [] request,
        @Advice.Argument(value = 2, readOnly = false) @Nullable String blockPool) {
      if (request != null && !new String(request, ISO_8859_1).matches(QOP_LIST)) {
        request = null;
        blockPool = null;
      }
    }
  }

  /** The handshake completes only if the client knows the signature of exactly these bytes. */
  static final class NoteToken {
    @Advice.OnMethodExit
    static void exit(@Advice.Return BlockTokenIdentifier identifier) {
      requireNonNull(ServerStarts.token)
          .get()
          .append(new String(identifier.getBytes(), ISO_8859_1));
    }
  }

  /** Runs once the client is authenticated, and before it is told so. */
  static final class CheckRequest {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(1) Map<String, Object> properties) throws IOException {
      Object configured = properties.get(CONFIGURED);
      // The client's side of a handshake passes here too.
      if (configured != null) {
        check(
            String.valueOf(properties.get(Sasl.QOP)),
            configured.toString(),
            String.valueOf(properties.get(TOKEN)));
      }
    }

    static void check(String offered, String configured, String token) throws IOException {
      // In 2.10's form of a token and in both of Hadoop 3's, the QOP comes last, after its length.
      if (!token.endsWith((char) offered.length() + offered)
          && !Arrays.asList(configured.split(",", -1))
              .containsAll(Arrays.asList(offered.split(",", -1)))) {
        throw new IOException(
            "The client asked for the protection "
                + offered
                + ", which its block token does not hold. This DataNode requires "
                + configured);
      }
    }
  }
}
