package dev.crossfade.it.hdfs.history;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.ipc.ClientId;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;

/** One client's calls of {@code ClientProtocol}. */
final class Session {
  /** The words with which every refusal of ours names the way out. */
  static final String WAY_OUT = "crossfade.formats=hadoop3";

  private final Object nameNode;
  private final Set<String> covered;
  private final byte[] clientId = ClientId.getClientId();
  private int calls;

  /** The set gets each method that succeeded, or that the agent refused. */
  Session(NameNode nameNode, Set<String> covered) {
    this.nameNode = nameNode.getRpcServer();
    this.covered = covered;
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  <T> T call(String method, Object... arguments) throws IOException {
    // With these ids the edits have entries for the retry cache.
    Server.getCurCall().set(isHadoop3() ? RpcCall.numbered(++calls, clientId) : null);
    try {
      T answer = AnyRelease.call(nameNode, method, arguments);
      covered.add(method);
      return answer;
    } catch (IOException | UnsupportedOperationException e) {
      // No setting turns symbolic links on.
      if (Stream.of(WAY_OUT, "Symlinks not supported").anyMatch(e.toString()::contains)) {
        covered.add(method);
      }
      throw e;
    } finally {
      Server.getCurCall().remove();
    }
  }

  boolean isHadoop3() {
    return AnyRelease.has(nameNode, "getErasureCodingPolicy");
  }

  /** The statuses of a directory's children, with their blocks. Reading them changes nothing. */
  List<Object> list(String directory) throws IOException {
    Object listing = AnyRelease.call(nameNode, "getListing", directory, new byte[0], true);
    if (listing == null) {
      throw new IOException(directory + " cannot be listed");
    }
    return List.of(AnyRelease.<Object[]>call(listing, "getPartialListing"));
  }

  private static final class RpcCall {
    static Server.Call numbered(int id, byte[] client) {
      return new Server.Call(id, 0, null, null, RPC.RpcKind.RPC_PROTOCOL_BUFFER, client);
    }
  }
}
