package dev.crossfade.patch.extras.metrics;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Reroute;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.util.Arrays;
import java.util.List;

/**
 * In the JSON of 3.5's history server, a list with one element loses its brackets, so a reader of
 * {@code jobs.job[0]} fails whenever there is just one. Now those lists are always arrays.
 */
final class HistoryListsPatch extends Patch {
  private static final String JETTISON = "org.glassfish.jersey.jettison.";

  HistoryListsPatch() {
    super(
        Declaration.extra("history-lists").since(ReleaseLine.V3_5),
        Reroute.of(
                "mapreduce.v2.hs.webapp.JAXBContextResolver",
                JETTISON.replace('.', '/') + "JettisonJaxbContext.<init>([Ljava/lang/Class;)",
                WithArrays.class)
            .in(ProcessType.HISTORY_SERVER));
  }

  /** Hadoop 3.3, against which this is compiled, has another Jersey. */
  static final class WithArrays {
    static Object create(Class<?>[] types) throws ReflectiveOperationException {
      Class<?> settings = Class.forName(JETTISON + "JettisonConfig");
      Object builder = settings.getMethod("mappedJettison").invoke(null);
      builder.getClass().getMethod("serializeAsArray", List.class).invoke(builder, lists());
      return Class.forName(JETTISON + "JettisonJaxbContext")
          .getConstructor(settings, Class[].class)
          .newInstance(builder.getClass().getMethod("build").invoke(builder), types);
    }

    /** By their paths, as {@code job} and others also name the one object of another page. */
    static List<String> lists() {
      return Arrays.asList(
          "jobs/job",
          "jobAttempts/jobAttempt",
          "tasks/task",
          "taskAttempts/taskAttempt",
          "conf/property",
          "conf/property/source",
          "job/acls",
          "jobCounters/counterGroup",
          "jobCounters/counterGroup/counter",
          "jobTaskCounters/taskCounterGroup",
          "jobTaskCounters/taskCounterGroup/counter",
          "jobTaskAttemptCounters/taskAttemptCounterGroup",
          "jobTaskAttemptCounters/taskAttemptCounterGroup/counter");
    }
  }
}
