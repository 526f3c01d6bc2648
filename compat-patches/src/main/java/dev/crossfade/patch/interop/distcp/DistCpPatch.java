package dev.crossfade.patch.interop.distcp;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import java.io.DataInput;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.jspecify.annotations.Nullable;

/**
 * DistCp ships its client's own jar, which does not link on another Hadoop, and a listing whose
 * format changed in 2.9 (HADOOP-11794). Now the job's containers run the runtime's DistCp, and that
 * reads both formats.
 */
final class DistCpPatch extends Patch {
  private static final String APPS = "mapreduce.v2.util.MRApps";
  private static final String ENTRY = "tools.CopyListingFileStatus";
  private static final String READ = "readFields(DataInput)";

  DistCpPatch() {
    super(
        Declaration.interop("distcp").upstream("HADOOP-11794"),
        new Change(APPS, "createJobClassLoader(Configuration)", Load.class)
            .in(ProcessType.CONTAINER)
            .when(APPS),
        new Change(ENTRY, READ, ReadOldEntry.class)
            .in(ProcessType.CONTAINER)
            .when(ENTRY, "chunkOffset"),
        new Change(ENTRY, READ, ReadNewEntry.class)
            .in(ProcessType.CONTAINER)
            .when("tools.DistCp")
            .unless(ENTRY, "chunkOffset"));
  }

  static final class Load {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) Configuration conf,
        @Advice.Return(readOnly = false) @Nullable ClassLoader jobLoader)
        throws IOException {
      if ("org.apache.hadoop.tools.mapred.CopyMapper".equals(conf.get("mapreduce.job.map.class"))) {
        jobLoader = RuntimeDistCp.loaderFor(conf, jobLoader);
      }
    }
  }

  static final class ReadOldEntry {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(value = 0, readOnly = false) DataInput in)
        throws IOException {
      if (in instanceof DataInputBuffer) {
        in = ListingEntry.withChunk((DataInputBuffer) in);
      }
    }
  }

  static final class ReadNewEntry {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(value = 0, readOnly = false) DataInput in)
        throws IOException {
      if (in instanceof DataInputBuffer) {
        in = ListingEntry.withoutChunk((DataInputBuffer) in);
      }
    }
  }
}
