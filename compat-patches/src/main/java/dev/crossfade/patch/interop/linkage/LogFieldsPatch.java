package dev.crossfade.patch.interop.linkage;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.Restored;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.lang.invoke.MethodHandles;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * An old subclass that uses the {@code LOG} it inherits, as Hadoop Streaming does, dies with {@code
 * NoSuchFieldError}: that field's type is now SLF4J's. The JVM finds a field by name and type, so
 * the old one can stand beside the new, in each class that Hadoop marks as public.
 */
final class LogFieldsPatch extends Patch {
  LogFieldsPatch() {
    super(
        Declaration.interop("log-fields").since(ReleaseLine.V3_3),
        logOf("fs.FileContext"),
        logOf("fs.FileSystem"),
        logOf("fs.ftp.FTPFileSystem"),
        logOf("hdfs.protocol.CachePoolInfo"),
        logOf("io.compress.CompressionCodecFactory"),
        logOf("mapred.FileInputFormat"),
        logOf("mapred.FileOutputCommitter"),
        logOf("mapred.lib.FieldSelectionMapReduce"),
        logOf("mapred.pipes.Submitter"),
        logOf("mapreduce.counters.AbstractCounters"),
        logOf("mapreduce.lib.fieldsel.FieldSelectionMapper"),
        logOf("mapreduce.lib.fieldsel.FieldSelectionReducer"),
        logOf("mapreduce.lib.input.SequenceFileInputFilter"));
  }

  private static Change logOf(String type) {
    return OldJobs.restoring(type, OldLog.class);
  }

  static final class OldLog {
    /** The look-up names the patched class, as this code runs there. */
    @Restored.Constant
    static Log log() {
      return LogFactory.getLog(MethodHandles.lookup().lookupClass());
    }
  }
}
