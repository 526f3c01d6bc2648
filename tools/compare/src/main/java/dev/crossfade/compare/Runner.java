package dev.crossfade.compare;

import static java.util.stream.Collectors.joining;

import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.selector.Names;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Runs a command so that its jobs ask for one runtime, and waits for it and for them. */
final class Runner {
  /** A job reads the property, and its command the variable. */
  private static final String SHADOW_KEY = Names.PREFIX + "job.shadow";

  private static final String SHADOW_VARIABLE = "CROSSFADE_SHADOW";
  private static final String TAGS = "mapreduce.job.tags";
  private static final long POLL_SECONDS = 15;
  private static final long END_POLL_MILLIS = 500;

  /** Long enough for a failover. */
  private static final Duration OUTAGE = Duration.ofMinutes(2);

  private final Configuration conf;
  private final ConfDirectory site;
  private final Path workDirectory;
  private int runs;

  Runner(Configuration conf, ConfDirectory site, Path workDirectory) {
    this.conf = conf;
    this.site = site;
    this.workDirectory = workDirectory;
  }

  /**
   * Runs the job's real command.
   *
   * @param followsPolicy whether its MapReduce jobs ask for nothing, and so run where they would
   *     without the comparison
   */
  Run runLeader(ShadowPlan plan, String runtime, boolean followsPolicy) throws IOException {
    return run(
        plan.job.command, Collections.emptyMap(), runtime, followsPolicy, false, Long.MAX_VALUE);
  }

  Run shadow(ShadowPlan plan, String runtime, Duration limit) throws IOException {
    return run(plan.shadowCommand, plan.shadowEnvironment, runtime, false, true, limit.toNanos());
  }

  private Run run(
      List<String> command,
      Map<String, String> environment,
      String runtime,
      boolean followsPolicy,
      boolean shadow,
      long limitNanos)
      throws IOException {
    String name = ++runs + (shadow ? "-shadow" : "-leader");
    String tag = "crossfade-" + UUID.randomUUID();
    Map<String, String> added = new LinkedHashMap<>();
    if (!followsPolicy) {
      added.put(Names.JOB_RUNTIME, runtime);
    }
    added.put(SHADOW_KEY, String.valueOf(shadow));
    // The directory's own tags, as this command's -D is not for the job.
    added.put(
        TAGS,
        Stream.concat(site.forClients().getTrimmedStringCollection(TAGS).stream(), Stream.of(tag))
            .collect(joining(",")));
    Path confDir = RunConfDirectory.write(workDirectory.resolve(name + "-conf"), site, added);
    Path log = workDirectory.resolve(name + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    builder.environment().put("HADOOP_CONF_DIR", confDir.toString());
    builder.environment().replace("YARN_CONF_DIR", confDir.toString());
    builder.environment().put(Names.RUNTIME_VARIABLE, runtime);
    builder.environment().put(SHADOW_VARIABLE, String.valueOf(shadow));
    try (Submissions submissions = new Submissions(conf, tag, log)) {
      long start = System.nanoTime();
      Process process = builder.start();
      boolean timedOut =
          !await(process, submissions, () -> limitNanos - (System.nanoTime() - start));
      double seconds = Math.round((System.nanoTime() - start) / 1e8) / 10.0;
      if (timedOut) {
        process.destroyForcibly();
        submissions.refresh();
        submissions.killAll();
      }
      return new Run(
          runtime,
          followsPolicy,
          process.waitFor(),
          timedOut,
          seconds,
          log.toString(),
          submissions.applications());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** False at the time limit. A command may exit before its applications end. */
  private static boolean await(Process process, Submissions submissions, LongSupplier nanosLeft)
      throws IOException, InterruptedException {
    long lastAnswer = System.nanoTime();
    while (nanosLeft.getAsLong() > 0) {
      boolean exited =
          process.waitFor(
              Math.min(nanosLeft.getAsLong(), TimeUnit.SECONDS.toNanos(POLL_SECONDS)),
              TimeUnit.NANOSECONDS);
      try {
        submissions.refresh();
        lastAnswer = System.nanoTime();
        if (exited && submissions.areOver()) {
          return true;
        }
      } catch (IOException e) {
        // The command may be production's, so it is never given up while it runs.
        if (exited && System.nanoTime() - lastAnswer > OUTAGE.toNanos()) {
          throw e;
        }
      }
      if (exited) {
        Thread.sleep(END_POLL_MILLIS);
      }
    }
    return false;
  }
}
