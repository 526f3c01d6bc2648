package dev.crossfade.roll.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.util.StringUtils;

/** The edits of a nameservice with HA. A NameNode itself has only those that it wrote. */
final class JournalNodes {
  private static final Pattern QUORUM = Pattern.compile("qjournal://([^/]+)/([^/,]+)");
  private static final int RPC_PORT = 8485;

  private final Configuration conf;
  private final Web web;
  private final String journalId;
  private final List<InetSocketAddress> nodes = new ArrayList<>();

  private JournalNodes(Configuration conf, Web web, String addresses, String journalId) {
    this.conf = conf;
    this.web = web;
    this.journalId = journalId;
    for (String address : StringUtils.getTrimmedStringCollection(addresses, ";")) {
      nodes.add(NetUtils.createSocketAddr(address, RPC_PORT));
    }
  }

  /** Those that a value of {@code dfs.namenode.shared.edits.dir} names. */
  static Optional<JournalNodes> of(String sharedEdits, Configuration conf, Web web) {
    Matcher quorum = QUORUM.matcher(sharedEdits);
    return quorum.find()
        ? Optional.of(new JournalNodes(conf, web, quorum.group(1), quorum.group(2)))
        : Optional.empty();
  }

  /** A finalized segment is the same on each node that has it. */
  StorageFile segmentWith(long txId, Download download) throws IOException {
    List<String> failures = new ArrayList<>();
    for (int asked = 0; asked < nodes.size(); asked++) {
      try {
        return segmentWith(txId, nodes.get(0), download);
      } catch (IOException e) {
        failures.add(Printable.withoutTrace(e));
        // So that a node that is down costs one wait, and not one for each segment.
        Collections.rotate(nodes, -1);
      }
    }
    throw new IOException(
        "no JournalNode gives the edits with transaction "
            + txId
            + ": "
            + String.join("; ", failures));
  }

  private StorageFile segmentWith(long txId, InetSocketAddress node, Download download)
      throws IOException {
    Addresses addresses = new Addresses(conf);
    long firstTxId;
    int webPort;
    try {
      ServerRpc.Manifest manifest = new ServerRpc(conf, node).journalManifest(journalId, txId);
      firstTxId = manifest.segmentWith(txId).firstTxId;
      webPort = manifest.webPort;
    } catch (RemoteException e) {
      // With service-level authorization only a NameNode may ask, but the servlet serves its user.
      // An image ends inside a segment only where the standby tails open ones.
      firstTxId = txId;
      webPort = configuredWebPort(addresses.scheme(Role.NAME_NODE));
    }
    return download.segment(
        addresses.endpoint(web, Role.NAME_NODE, node.getHostString() + ":" + webPort),
        "/getJournal?jid="
            + URLEncoder.encode(journalId, UTF_8.name())
            + "&segmentTxId="
            + firstTxId,
        txId);
  }

  private int configuredWebPort(String scheme) {
    return conf.getSocketAddr(
            "dfs.journalnode." + scheme + "-address",
            "0.0.0.0",
            scheme.equals("http") ? 8480 : 8481)
        .getPort();
  }
}
