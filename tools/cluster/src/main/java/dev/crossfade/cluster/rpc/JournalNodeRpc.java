package dev.crossfade.cluster.rpc;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.qjournal.protocol.QJournalProtocolProtos.GetEditLogManifestRequestProto;
import org.apache.hadoop.hdfs.qjournal.protocol.QJournalProtocolProtos.GetEditLogManifestResponseProto;
import org.apache.hadoop.hdfs.qjournal.protocol.QJournalProtocolProtos.JournalIdProto;
import org.apache.hadoop.hdfs.qjournal.protocolPB.QJournalProtocolPB;

/** Calls to a JournalNode. */
public final class JournalNodeRpc {
  private JournalNodeRpc() {}

  /** The finalized segments from a transaction on, and the port that serves them. */
  public static GetEditLogManifestResponseProto editLogManifest(
      Configuration conf, String address, String journalId, long fromTxId) throws IOException {
    GetEditLogManifestRequestProto request =
        GetEditLogManifestRequestProto.newBuilder()
            .setJid(JournalIdProto.newBuilder().setIdentifier(journalId))
            .setSinceTxId(fromTxId)
            .build();
    return ProtobufCalls.send(
        conf,
        address,
        QJournalProtocolPB.class,
        server -> server.getEditLogManifest(null, request));
  }
}
