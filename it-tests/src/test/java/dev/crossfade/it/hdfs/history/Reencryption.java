package dev.crossfade.it.hdfs.history;

import dev.crossfade.sandbox.Wait;
import java.io.IOException;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.BatchedRemoteIterator.BatchedEntries;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.ReencryptAction;
import org.apache.hadoop.hdfs.protocol.ZoneReencryptionStatus;

/** Re-encrypts a zone to the end, as threads of the NameNode log edits until then. */
final class Reencryption {
  private Reencryption() {}

  static void run(Session session, String zone, boolean cancel) throws IOException {
    session.call("reencryptEncryptionZone", zone, ReencryptAction.START);
    try {
      if (cancel) {
        session.call("reencryptEncryptionZone", zone, ReencryptAction.CANCEL);
      }
    } finally {
      Wait.until("the end of a re-encryption", () -> isOver(session));
    }
  }

  private static boolean isOver(Session session) throws IOException {
    BatchedEntries<ZoneReencryptionStatus> zones = session.call("listReencryptionStatus", 0);
    return IntStream.range(0, zones.size())
        .allMatch(i -> zones.get(i).getState() == ZoneReencryptionStatus.State.Completed);
  }
}
