package dev.crossfade.patch.interop.jobs;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.JobClientLine;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Old code tries to append to a local file, and rewrites it if that fails with an {@code
 * IOException}. Hadoop 3 throws an unchecked exception instead, which ends the task. Now the job of
 * a Hadoop 2 client gets the old exception, with the message that such code looks for.
 */
final class UnsupportedAppendPatch extends Patch {
  private static final String APPEND = "append(Path,int,Progressable)";
  private static final String TRUNCATE = "truncate(Path,long)";

  UnsupportedAppendPatch() {
    super(
        Declaration.interop("unsupported-append").since(ReleaseLine.V3_3).upstream("HADOOP-12726"),
        checked("fs.ChecksumFileSystem", APPEND),
        checked("fs.ChecksumFileSystem", TRUNCATE),
        checked("fs.ChecksumFs", TRUNCATE),
        checked("fs.ftp.FTPFileSystem", APPEND));
  }

  private static Change checked(String type, String method) {
    return OldJobs.onHadoop3(new Change(type, method, ThrowChecked.class));
  }

  static final class ThrowChecked {
    @Advice.OnMethodExit(onThrowable = UnsupportedOperationException.class)
    static void exit(@Advice.Thrown(readOnly = false) @Nullable Throwable failure) {
      if (failure != null && JobClientLine.isHadoop2()) {
        failure = new IOException("Not supported", failure);
      }
    }
  }
}
