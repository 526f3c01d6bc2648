package dev.crossfade.patch.interop.hive;

import static dev.crossfade.patch.interop.hive.OldHive.call;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.Closeable;
import java.lang.reflect.Method;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Hive's calls to Hadoop that no longer link. */
final class HiveShimsPatch extends Patch {
  private static final String SHIMS = "hive.shims.Hadoop23Shims";
  private static final String HADOOP = "org/apache/hadoop/";
  private static final String OPTIONS = HADOOP + "tools/DistCpOptions.";
  private static final String CLEAN_UP =
      HADOOP + "io/IOUtils.cleanup(Lorg/apache/commons/logging/Log;";

  HiveShimsPatch() {
    super(
        Declaration.interop("hive-shims").since(ReleaseLine.V3_3),
        call(SHIMS, OPTIONS + "<init>(Ljava/util/List;", NoOptions.class),
        call(SHIMS, OPTIONS + "setSyncFolder(", NoOptions.class),
        call(SHIMS, OPTIONS + "setSkipCRC(", NoOptions.class),
        call(SHIMS, OPTIONS + "preserve(", NoOptions.class).when(SHIMS, "setSyncFolder"),
        call(SHIMS, HADOOP + "hdfs/protocol/HdfsFileStatus.getFileId(", Getters.class),
        call(
            SHIMS + "$KerberosNameShim",
            HADOOP + "security/authentication/util/KerberosName.getDefaultRealm(",
            Getters.class),
        call(SHIMS, HADOOP + "util/JvmPauseMonitor.<init>(L", PauseMonitor.class),
        call(OldHive.SHIM_LOADER, "java/lang/Class.forName(", EventCounter.class),
        call("hive.ql.history.HiveHistoryImpl", CLEAN_UP, Closing.class),
        call("hive.ql.session.OperationLog$LogFile", CLEAN_UP, Closing.class),
        call(
            "org.apache.hive.service.cli.operation.HiveCommandOperation", CLEAN_UP, Closing.class));
  }

  /**
   * Hive 2 copies large files with DistCp, whose options are now immutable. It also passes them as
   * arguments, and DistCp heeds only those.
   */
  static final class NoOptions {
    static @Nullable Object create(Object sources, Object target) {
      return null;
    }

    static void setSyncFolder(Object options, boolean sync) {}

    static void setSkipCRC(Object options, boolean skip) {}

    static void preserve(Object options, Object attribute) {}
  }

  static final class Getters {
    /** HdfsFileStatus became an interface. */
    static long getFileId(Object status) throws ReflectiveOperationException {
      return (Long) ReflectiveCalls.get(status, "getFileId");
    }

    /** It became static. */
    static Object getDefaultRealm(Object name) throws ReflectiveOperationException {
      return ReflectiveCalls.get(name, "getDefaultRealm");
    }
  }

  /** The monitor became a service, which gets its configuration by {@code init}. */
  static final class PauseMonitor {
    static Object create(Configuration conf) throws ReflectiveOperationException {
      Class<?> type = Class.forName("org.apache.hadoop.util.JvmPauseMonitor");
      Method init = ReflectiveCalls.find(type, "init", Configuration.class);
      if (init == null) {
        return type.getConstructor(Configuration.class).newInstance(conf);
      }
      Object monitor = type.getConstructor().newInstance();
      init.invoke(monitor, conf);
      return monitor;
    }
  }

  /** Hive's logging setup names an appender that Hadoop 3.4 dropped, with the metrics it fed. */
  static final class EventCounter {
    static Class<?> forName(String name) throws ClassNotFoundException {
      try {
        return Class.forName(name);
      } catch (ClassNotFoundException e) {
        if (name.equals("org.apache.hadoop.log.metrics.EventCounter")) {
          return Class.forName("org.apache.log4j.varia.NullAppender");
        }
        throw e;
      }
    }
  }

  /** Hadoop 3.4 dropped the form that takes a commons-logging log, for its debug lines. */
  static final class Closing {
    static void cleanup(Object log, Closeable[] streams) {
      for (Closeable stream : streams) {
        org.apache.hadoop.io.IOUtils.closeStream(stream);
      }
    }
  }
}
