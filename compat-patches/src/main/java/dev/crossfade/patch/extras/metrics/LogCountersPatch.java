package dev.crossfade.patch.extras.metrics;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.interop.linkage.OldEventCounter;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.util.Enumeration;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.lib.Interns;
import org.apache.log4j.Logger;

/**
 * Hadoop 3.4 has dropped the appender that counts log messages, and with it {@code LogError} and
 * its siblings in {@code JvmMetrics}. They are back.
 */
final class LogCountersPatch extends Patch {
  private static final String METRICS = "metrics2.source.JvmMetrics";

  LogCountersPatch() {
    super(
        Declaration.extra("log-counters").since(ReleaseLine.V3_4).upstream("HADOOP-17524"),
        whereDropped(
            Change.restoringClass("log.metrics.EventCounter", "interop.linkage.OldEventCounter")),
        whereDropped(new Change(METRICS, "create(String,String,MetricsSystem)", Count.class)),
        whereDropped(new Change(METRICS, "getGcUsage(MetricsRecordBuilder)", Report.class)));
  }

  /** A bridge from Log4j to another logger has no appenders. */
  private static Change whereDropped(Change change) {
    return change
        .in(
            ProcessType.NAME_NODE,
            ProcessType.DATA_NODE,
            ProcessType.RESOURCE_MANAGER,
            ProcessType.NODE_MANAGER,
            ProcessType.HISTORY_SERVER,
            ProcessType.OTHER_DAEMON)
        .when(METRICS)
        .unless(METRICS, "getEventCounters")
        .when("org.apache.log4j.AppenderSkeleton")
        .when("org.apache.log4j.spi.LoggingEvent", "getLevel");
  }

  /** Hadoop 2's {@code log4j.properties} names the appender, and that of 3.4 does not. */
  static final class Count {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter() {
      attach();
    }

    static void attach() {
      Logger root = Logger.getRootLogger();
      for (Enumeration<?> all = root.getAllAppenders(); all.hasMoreElements(); ) {
        if (all.nextElement() instanceof OldEventCounter) {
          return;
        }
      }
      root.addAppender(new OldEventCounter());
    }
  }

  static final class Report {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) MetricsRecordBuilder record) {
      add(record, "Fatal", OldEventCounter.getFatal());
      add(record, "Error", OldEventCounter.getError());
      add(record, "Warn", OldEventCounter.getWarn());
      add(record, "Info", OldEventCounter.getInfo());
    }

    static void add(MetricsRecordBuilder record, String level, long count) {
      record.addCounter(Interns.info("Log" + level, "Messages logged at this level"), count);
    }
  }
}
