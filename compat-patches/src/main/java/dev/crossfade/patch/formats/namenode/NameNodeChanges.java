package dev.crossfade.patch.formats.namenode;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.ProcessType;

/** Changes to a Hadoop 3 NameNode. Class names are given without its package. */
final class NameNodeChanges {
  static final String PACKAGE = "hdfs.server.namenode.";
  static final String FEATURES = PACKAGE + "NameNodeLayoutVersion$Feature";
  static final String NAMESYSTEM = "FSNamesystem";
  static final String ZONES = "EncryptionZoneManager";

  private NameNodeChanges() {}

  /** For what a SecondaryNameNode does too. */
  static Change storage(String type, String method, Class<?> advice) {
    return new Change(PACKAGE + type, method, advice)
        .in(ProcessType.NAME_NODE, ProcessType.OTHER_DAEMON)
        .when(FEATURES, "ERASURE_CODING");
  }

  /** For what only clients ask for. */
  static Change request(String type, String method, Class<?> advice) {
    return storage(type, method, advice).in(ProcessType.NAME_NODE);
  }

  /** For a request that is logged by way of a {@link StagingDirectory}. */
  static Change staged(String type, String method, Class<?> advice) {
    return request(type, method, advice)
        .assuming(
            PACKAGE + "FSDirectory", "getFSNamesystem", "allocateNewInodeId", "verifyMaxDirItems")
        .assuming(PACKAGE + "FSEditLog", "logRename", "logDelete")
        .assuming(PACKAGE + "FSImage", "conf");
  }

  /** For a check that a replay of edits passes too, and that must tell it from a request. */
  static Change replayed(String type, String method, Class<?> advice) {
    return request(type, method, advice)
        .assuming(PACKAGE + "FSDirectory", "getFSNamesystem")
        .assuming(PACKAGE + "FSEditLog", "isSegmentOpenWithoutLock");
  }
}
