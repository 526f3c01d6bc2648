package dev.crossfade.it.speed;

import static dev.crossfade.it.support.Hadoops.path;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.speed.job.ShortTasks;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.jobs.JobDirectory;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** A cluster of one worker with room for two tasks, which runs {@link ShortTasks}. */
public final class OneNode implements AutoCloseable {
  /** Tasks run without the sandbox's quick compiler and its agent, as they open no port. */
  private static final String USUAL_JVM =
      "-Dmapred.child.env=JAVA_TOOL_OPTIONS=-Djava.net.preferIPv4Stack=true";

  public final Sandbox sandbox;
  public final Daemon node;

  private final FileSystem hdfs;
  private final Path jar;
  private int jobs;

  public OneNode(Path directory, Distribution hadoop, Optional<PluginInstaller> plugin)
      throws IOException {
    sandbox =
        Sandbox.in(directory)
            .set("mapreduce.map.memory.mb", "512")
            .set("mapreduce.map.maxattempts", "1")
            .set("yarn.resourcemanager.am.max-attempts", "1");
    sandbox.addMasters(hadoop);
    node = sandbox.add(Role.NODE_MANAGER, hadoop);
    plugin.ifPresent(present -> present.installOn(node));
    sandbox.start();
    // Only for the input files. The jobs, which benchmarks time, keep Hadoop's defaults.
    Configuration conf = WordCountRun.confOf(sandbox);
    Sandboxes.QUICK_CLOSES.forEach(conf::set);
    hdfs = FileSystem.newInstance(conf);
    jar = SubmittedJob.jarOfPackage(ShortTasks.class, sandbox);
  }

  /** Runs enough tasks for the node to make an archive, and waits for that. */
  public void runJobsUntilArchived(Distribution client, Object... options) throws IOException {
    run(client, 20, options);
    await()
        .failFast(() -> node.log().contains("start without an archive"))
        .until(() -> node.log().contains("has archived classes"));
  }

  /** Returns each task's facts, by their name. The job has no reduce unless it is given one. */
  public Map<String, List<String>> run(Distribution client, int tasks, Object... options)
      throws IOException {
    return run(ShortTasks.class, client, tasks, options);
  }

  Map<String, List<String>> run(Class<?> program, Distribution client, int tasks, Object... options)
      throws IOException {
    String in = "/in-" + tasks;
    for (int i = 0; i < tasks && !hdfs.exists(path(in + "/" + i)); i++) {
      try (OutputStream out = hdfs.create(path(in + "/" + i))) {
        out.write('\n');
      }
    }
    String out = "/out-" + ++jobs;
    List<String> arguments =
        SubmittedJob.options(
            USUAL_JVM, "-Dmapreduce.job.reduces=0", SubmittedJob.options(options), in, out);
    sandbox
        .client(client)
        .addJar(jar)
        .run(program.getName(), arguments.toArray(String[]::new))
        .succeed();
    StringBuilder lines = new StringBuilder();
    for (FileStatus part : hdfs.globStatus(path(out + "/part-*"))) {
      lines.append(new JobDirectory(hdfs.getConf(), out).read(part.getPath()));
    }
    return lines
        .toString()
        .lines()
        .map(line -> line.split("\t"))
        .collect(groupingBy(fact -> fact[0], mapping(fact -> fact[1], toList())));
  }

  /** The node then takes its copy of that file for another. */
  void touch(String glob) throws IOException {
    hdfs.setTimes(hdfs.globStatus(path(glob))[0].getPath(), System.currentTimeMillis(), -1);
  }

  @Override
  public void close() throws IOException {
    try (sandbox) {
      hdfs.close();
    }
  }
}
