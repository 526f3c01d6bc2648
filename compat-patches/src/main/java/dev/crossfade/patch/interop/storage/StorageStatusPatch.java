package dev.crossfade.patch.interop.storage;

import static dev.crossfade.patch.common.storage.StorageReports.CAN_GO_BACK;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.OldRelease;
import dev.crossfade.patch.common.storage.RmStoreVersion;
import dev.crossfade.patch.common.storage.StorageMarker;
import dev.crossfade.patch.common.storage.StorageReports;
import dev.crossfade.patch.common.storage.StorageStatus;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.namenode.FileJournalManager.EditLogFile;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the {@link StorageStatus} where no patch keeps a format: in daemons whose recovery is
 * off or that stand by, and for the stores that Hadoop 2 and 3 write alike.
 */
final class StorageStatusPatch extends Patch {
  /** A class of Hadoop 3.3 and later, in the jar that every daemon has. */
  private static final String HADOOP_3 = "ipc.ProtobufRpcEngine2";

  private static final String INIT = "serviceInit(Configuration)";
  private static final String JOURNAL = "hdfs.qjournal.server.Journal";
  private static final String HISTORY = "mapreduce.v2.hs.HistoryServerStateStoreService";

  StorageStatusPatch() {
    super(
        Declaration.interop("storage-status").since(ReleaseLine.V3_3),
        change(ProcessType.RESOURCE_MANAGER, RmStoreVersion.OWNER, INIT, Begin.class),
        change(
            ProcessType.NODE_MANAGER,
            "yarn.server.nodemanager.recovery.NMStateStoreService",
            INIT,
            Begin.class),
        change(ProcessType.HISTORY_SERVER, HISTORY, INIT, Begin.class),
        change(
            ProcessType.OTHER_DAEMON, "hdfs.qjournal.server.JournalNode", "start()", Begin.class),
        change(ProcessType.OTHER_DAEMON, JOURNAL, "scanStorageForLatestEdits()", LastSegment.class),
        change(
            ProcessType.OTHER_DAEMON,
            JOURNAL,
            "startLogSegment(RequestInfo,long,int)",
            NewSegment.class));
  }

  private static Change change(ProcessType process, String type, String method, Class<?> advice) {
    return new Change(type, method, advice).in(process).when(HADOOP_3);
  }

  /** A ResourceManager also comes here each time that it stands by, and so closes its store. */
  static final class Begin {
    @Advice.OnMethodEnter
    static void enter() {
      StorageReports.ofWhole(StorageMarker.NONE, CAN_GO_BACK);
    }
  }

  static final class LastSegment {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("journalId") String journal, @Advice.Return @Nullable EditLogFile last)
        throws IOException {
      if (last != null) {
        NewSegment.report(journal, layoutOf(last));
      }
    }

    static int layoutOf(EditLogFile segment) throws IOException {
      try (DataInputStream in =
          new DataInputStream(Files.newInputStream(segment.getFile().toPath()))) {
        return in.readInt();
      }
    }
  }

  static final class NewSegment {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("journalId") String journal, @Advice.Argument(2) int layout) {
      report(journal, layout);
    }

    /** A JournalNode stores edits as its NameNode sends them. */
    static void report(String journal, int layout) {
      StorageReports.ofPart(
          journal,
          layout >= OldRelease.NAME_NODE_LAYOUT
              ? CAN_GO_BACK
              : "The newest edits of "
                  + journal
                  + " are in Hadoop 3's layout. Unless HDFS is committed, restart its active"
                  + " NameNode with the agent.");
    }
  }
}
