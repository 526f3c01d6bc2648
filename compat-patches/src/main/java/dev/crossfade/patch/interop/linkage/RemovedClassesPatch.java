package dev.crossfade.patch.interop.linkage;

import static dev.crossfade.patch.common.OldJobs.HADOOP_3;
import static dev.crossfade.patch.common.OldJobs.restoring;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Restored;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.apache.hadoop.hdfs.DFSInputStream;
import org.apache.hadoop.hdfs.ReadStatistics;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Code that was built for Hadoop 2 dies with {@code NoClassDefFoundError} at a class that was
 * renamed or dropped, and with {@code NoSuchMethodError} at a method that returned one. This puts
 * both back. HBase and Hudi read a stream's statistics.
 */
final class RemovedClassesPatch extends Patch {
  private static final String STREAM = "hdfs.DFSInputStream";
  private static final String OLD_DENIAL = "fs.permission.AccessControlException";

  RemovedClassesPatch() {
    super(
        Declaration.interop("removed-classes").since(ReleaseLine.V3_3),
        restoringClass(STREAM + "$ReadStatistics", "OldReadStatistics").when(STREAM),
        restoring(STREAM, OfStream.class),
        restoring("hdfs.client.HdfsDataInputStream", OfDataStream.class),
        restoringClass(OLD_DENIAL, "OldAccessControlException"),
        Change.extending("security.AccessControlException", OLD_DENIAL)
            .in(ProcessType.CONTAINER)
            .when(HADOOP_3),
        // A bridge from Log4j to another logger has only a part of its API.
        restoringClass("log.metrics.EventCounter", "OldEventCounter")
            .when("org.apache.log4j.AppenderSkeleton")
            .when("org.apache.log4j.spi.LoggingEvent", "getLevel"));
  }

  private static Change restoringClass(String type, String template) {
    return Change.restoringClass(type, "interop.linkage." + template)
        .in(ProcessType.CONTAINER)
        .when(HADOOP_3);
  }

  static final class OfStream {
    /** Hadoop 2 returned a copy, which callers keep to compare with a later one. */
    @Restored.Instance
    static OldReadStatistics getReadStatistics(DFSInputStream stream) {
      ReadStatistics live = stream.getReadStatistics();
      OldReadStatistics copy = new OldReadStatistics();
      synchronized (live) {
        copy.addRemoteBytes(live.getRemoteBytesRead());
        copy.addLocalBytes(live.getTotalLocalBytesRead() - live.getTotalShortCircuitBytesRead());
        copy.addShortCircuitBytes(
            live.getTotalShortCircuitBytesRead() - live.getTotalZeroCopyBytesRead());
        copy.addZeroCopyBytes(live.getTotalZeroCopyBytesRead());
      }
      return copy;
    }
  }

  /** Only the stream's package can fill the statistics, and javac knows only its new method. */
  static final class OfDataStream {
    private static @Nullable MethodHandle oldMethod;

    @Restored.Instance
    static OldReadStatistics getReadStatistics(HdfsDataInputStream stream) throws Throwable {
      MethodHandle method = oldMethod;
      if (method == null) {
        MethodType type = MethodType.methodType(OldReadStatistics.class);
        method =
            MethodHandles.lookup().findVirtual(DFSInputStream.class, "getReadStatistics", type);
        oldMethod = method;
      }
      return (OldReadStatistics) method.invokeExact(getDFSInputStream(stream));
    }

    @Restored.Own
    static native DFSInputStream getDFSInputStream(HdfsDataInputStream stream);
  }
}
