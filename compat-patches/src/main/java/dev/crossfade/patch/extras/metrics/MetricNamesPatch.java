package dev.crossfade.patch.extras.metrics;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Reroute;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.selector.runtime.ReleaseLine;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectInstance;
import javax.management.ObjectName;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.lib.Interns;

/**
 * Hadoop 3 has renamed or dropped metrics and JMX attributes whose values it still has, so alerts
 * on them go blind. Each {@link OldName} now stands beside the new one. The code runs when a bean
 * is registered and when metrics are read, and never when they are counted.
 */
final class MetricNamesPatch extends Patch {
  private static final String BEANS = "metrics2.util.MBeans";
  private static final String RECORD = "metrics2.impl.MetricsRecordBuilderImpl";

  MetricNamesPatch() {
    super(
        Declaration.extra("metric-names").since(ReleaseLine.V3_3),
        inDaemons(Change.adding("metrics2.util.CrossfadeOldName", "extras.metrics.OldName")),
        inDaemons(Change.adding("metrics2.util.CrossfadeBean", "extras.metrics.BeanWithOldNames")),
        inDaemons(
            Reroute.of(BEANS, "javax/management/MBeanServer.registerMBean(", Registration.class)),
        inDaemons(new Change(RECORD, "addCounter(MetricsInfo,long)", Counter.class)),
        inDaemons(new Change(RECORD, "addGauge(MetricsInfo,long)", WholeGauge.class)),
        inDaemons(new Change(RECORD, "addGauge(MetricsInfo,double)", FractionalGauge.class)));
  }

  private static Change inDaemons(Change change) {
    return change
        .in(ProcessType.NAME_NODE, ProcessType.DATA_NODE, ProcessType.RESOURCE_MANAGER)
        .when(OldJobs.HADOOP_3)
        .when(BEANS, "registerMBean");
  }

  static final class Registration {
    static ObjectInstance registerMBean(MBeanServer server, Object bean, ObjectName name)
        throws JMException {
      return server.registerMBean(BeanWithOldNames.of(bean, server, name), name);
    }
  }

  /** Each old name passes the site's filters by itself, as those know the old names. */
  static final class Counter {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This MetricsRecordBuilder builder,
        @Advice.FieldValue("recInfo") MetricsInfo record,
        @Advice.Argument(0) MetricsInfo metric,
        @Advice.Argument(1) long value) {
      for (String old : OldName.ofMetric(record.name(), metric.name())) {
        builder.addCounter(Interns.info(old, metric.description()), value);
      }
    }
  }

  static final class WholeGauge {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This MetricsRecordBuilder builder,
        @Advice.FieldValue("recInfo") MetricsInfo record,
        @Advice.Argument(0) MetricsInfo metric,
        @Advice.Argument(1) long value) {
      for (String old : OldName.ofMetric(record.name(), metric.name())) {
        builder.addGauge(Interns.info(old, metric.description()), value);
      }
    }
  }

  static final class FractionalGauge {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This MetricsRecordBuilder builder,
        @Advice.FieldValue("recInfo") MetricsInfo record,
        @Advice.Argument(0) MetricsInfo metric,
        @Advice.Argument(1) double value) {
      for (String old : OldName.ofMetric(record.name(), metric.name())) {
        builder.addGauge(Interns.info(old, metric.description()), value);
      }
    }
  }
}
