package dev.crossfade.roll.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.cluster.rpc.JournalNodeRpc;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.topology.SharedEdits;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.qjournal.protocol.QJournalProtocolProtos.GetEditLogManifestResponseProto;
import org.apache.hadoop.ipc.RemoteException;

/** The edits of a nameservice with HA. A NameNode itself has only those that it wrote. */
final class JournalNodes {

  private final Configuration conf;
  private final Web web;
  private final String journalId;
  private final List<String> nodes;

  JournalNodes(Configuration conf, Web web, SharedEdits edits) {
    this.conf = conf;
    this.web = web;
    this.journalId = edits.journalId;
    this.nodes = new ArrayList<>(edits.journalNodes);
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

  private StorageFile segmentWith(long txId, String node, Download download) throws IOException {
    String host = Addresses.hostOf(node);
    long firstTxId;
    String webAddress;
    try {
      GetEditLogManifestResponseProto answer =
          JournalNodeRpc.editLogManifest(conf, node, journalId, txId);
      firstTxId = StorageFile.segmentWith(txId, answer.getManifest()).firstTxId;
      webAddress = host + ":" + answer.getHttpPort();
    } catch (RemoteException e) {
      // With service-level authorization only a NameNode may ask, but the servlet serves its user.
      // An image ends inside a segment only where the standby tails open ones.
      firstTxId = txId;
      webAddress = new Addresses(conf).journalNodeWeb(host);
    }
    return download.segment(
        web.endpoint(Role.JOURNAL_NODE, webAddress),
        "/getJournal?jid="
            + URLEncoder.encode(journalId, UTF_8.name())
            + "&segmentTxId="
            + firstTxId,
        txId);
  }
}
