package dev.crossfade.it.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.client.CurrentRuntime;
import dev.crossfade.client.RuntimeRequest;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Turns;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.api.Test;

/** Times each call of the library for job clients, beside setting one property by hand. */
class LibraryBenchmark {
  private static final int CALLS = 1_000;

  private Object answer;

  @Test
  void run() throws Exception {
    Figures figures = new Figures("library");
    for (int size : List.of(10, 1_000, 10_000)) {
      Job job = Job.getInstance();
      Map<String, String> variables = new HashMap<>();
      for (int i = 0; i < size; i++) {
        job.getConfiguration().set("key" + i, "value");
        variables.put("KEY" + i, "value");
      }
      ApplicationSubmissionContext application =
          Records.newRecord(ApplicationSubmissionContext.class);
      application.setAMContainerSpec(
          ContainerLaunchContext.newInstance(null, variables, null, null, null, null));
      figures.add(
          new Turns("microseconds a call, at " + size + " properties or variables")
              .take(callsOn(job, application), 5, 9, LibraryBenchmark::microsOf));
      assertThat(application.getAMContainerSpec().getEnvironment()).hasSize(size + 1);
      assertThat(answer).isNotNull();
    }
  }

  private Map<String, Turns.Work> callsOn(Job job, ApplicationSubmissionContext application) {
    Map<String, Turns.Work> calls = new LinkedHashMap<>();
    calls.put("Configuration.set", () -> job.getConfiguration().set("key", "hadoop3"));
    calls.put(
        "setOnConfiguration",
        () -> RuntimeRequest.of("hadoop3").setOnConfiguration(job.getConfiguration()));
    calls.put("setOnJob", () -> RuntimeRequest.of("hadoop3").setOnJob(job));
    calls.put("setOnApplication", () -> RuntimeRequest.of("hadoop3").setOnApplication(application));
    calls.put("name", () -> answer = CurrentRuntime.name());
    calls.put("hadoopVersion", () -> answer = CurrentRuntime.hadoopVersion());
    calls.put("hadoopLine", () -> answer = CurrentRuntime.hadoopLine());
    return calls;
  }

  private static double microsOf(Turns.Work call) throws Exception {
    return Turns.millisOf(
            () -> {
              for (int i = 0; i < CALLS; i++) {
                call.run();
              }
            })
        * 1000
        / CALLS;
  }
}
