package dev.crossfade.patch.formats.namenode;

import static dev.crossfade.patch.formats.namenode.NameNodeChanges.PACKAGE;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Reroute;
import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSEditLog;
import org.apache.hadoop.hdfs.server.namenode.INodeDirectory;
import org.apache.hadoop.hdfs.server.namenode.INodeFile;
import org.apache.hadoop.hdfs.server.namenode.INodesInPath;
import org.jspecify.annotations.Nullable;

/**
 * When 2.7 replays a concat, it leaves the sources in their directory's list of what was created
 * since its last snapshot. That snapshot cannot be listed, and the next image cannot be loaded.
 *
 * <p>Now such a concat is logged as if its sources had first moved to a {@link StagingDirectory}.
 */
final class ConcatPatch extends Patch {
  private static final String CONCAT = "FSDirConcatOp";

  ConcatPatch() {
    super(
        Declaration.format("concat"),
        NameNodeChanges.staged(
                CONCAT,
                "verifySrcFiles(FSDirectory,String[],INodesInPath,FSPermissionChecker)",
                Verify.class)
            .assuming(PACKAGE + "FSEditLog", "logConcat"),
        Reroute.of(
                PACKAGE + CONCAT,
                "org/apache/hadoop/hdfs/server/namenode/FSEditLog.logConcat(",
                Log.class)
            .in(ProcessType.NAME_NODE)
            .when(NameNodeChanges.FEATURES, "ERASURE_CODING"));
  }

  /** Only a request comes here, and before it changes anything. */
  static final class Verify {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) FSDirectory tree,
        @Advice.Argument(2) INodesInPath target,
        @Advice.Return INodeFile[] sources)
        throws IOException {
      check(tree, target, sources);
    }

    static void check(FSDirectory tree, INodesInPath target, INodeFile[] sources)
        throws IOException {
      Log.staging().remove();
      for (INodeFile source : sources) {
        // The reference outlives the snapshot, and 2.7 dies of it.
        if (source.getParentReference() != null
            && LegacyLayout.isWrittenFor27By(LegacyLayout.namesystemOf(tree))) {
          throw LegacyLayout.refusalFor27(
              "Concatenating "
                  + source.getFullPathName()
                  + ", which was renamed while a snapshot had it, rather than a copy of it,");
        }
      }
      INodeDirectory parent = target.getINode(-2).asDirectory();
      if (parent.isInLatestSnapshot(target.getLatestSnapshotId())
          && LegacyLayout.isWrittenFor27By(LegacyLayout.namesystemOf(tree))) {
        Log.staging().set(StagingDirectory.beside(target, tree));
      }
    }
  }

  static final class Log {
    private static @Nullable ThreadLocal<INodeDirectory> staging;

    /** The directory for the sources of this thread's concat, if they need one. */
    static synchronized ThreadLocal<INodeDirectory> staging() {
      ThreadLocal<INodeDirectory> known = staging;
      if (known == null) {
        known = new ThreadLocal<>();
        staging = known;
      }
      return known;
    }

    static void logConcat(
        FSEditLog log, String target, String[] sources, long time, boolean withRpcIds)
        throws IOException {
      INodeDirectory directory = staging().get();
      if (directory == null) {
        PrivateMembers.call(FSEditLog.class, log, "logConcat", target, sources, time, withRpcIds);
        return;
      }
      String[] moved = new String[sources.length];
      synchronized (log) {
        String path = StagingDirectory.logCreation(directory, target, log);
        for (int i = 0; i < sources.length; i++) {
          moved[i] = StagingDirectory.logMoveInto(path, sources[i], time, log);
        }
        PrivateMembers.call(FSEditLog.class, log, "logConcat", target, moved, time, withRpcIds);
        StagingDirectory.logDeletion(path, time, log);
      }
    }
  }
}
