package dev.crossfade.it.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;

/** Takes a word count through its life, and probes YARN and MapReduce wherever it stands still. */
final class JobProbes implements Closeable {
  private static final String JAR = "job.jar";
  private static final int PATIENCE_SECONDS = 60;

  private final Transcript transcript;
  private final Configuration conf;
  private final Map<String, String> variables;
  private final FileSystem hdfs;
  private final YarnClient yarn = YarnClient.createYarnClient();
  private final java.nio.file.Path gate = java.nio.file.Path.of("").toAbsolutePath();
  private Job job;

  JobProbes(Transcript transcript, Configuration conf, Map<String, String> variables)
      throws IOException {
    this.transcript = transcript;
    this.conf = conf;
    this.variables = variables;
    this.hdfs = FileSystem.get(conf);
    yarn.init(new Configuration(conf));
    yarn.start();
  }

  void submit() throws Exception {
    String mapper = GatedMapper.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(gate.resolve(JAR)));
        InputStream in = GatedMapper.class.getResourceAsStream("/" + mapper)) {
      jar.putNextEntry(new JarEntry(mapper));
      in.transferTo(jar);
    }
    try (OutputStream out = hdfs.create(new Path("/job/in"))) {
      out.write("to be or not\nto be\n".getBytes(UTF_8));
    }
    job = submit("words", "/job/out");
  }

  private Job submit(String name, String output) throws Exception {
    Job words = Job.getInstance(conf, name);
    words.getConfiguration().set(GatedMapper.FOLDER, gate.toString());
    words.setJar(gate.resolve(JAR).toString());
    words.setMapperClass(GatedMapper.class);
    words.setReducerClass(IntSumReducer.class);
    words.setOutputKeyClass(Text.class);
    words.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(words, new Path("/job/in"));
    FileOutputFormat.setOutputPath(words, new Path(output));
    words.submit();
    return words;
  }

  void whileRunning(Script script) throws Exception {
    await(
        "the map task",
        () -> {
          if (report().getFinishTime() > 0) {
            throw new IllegalStateException("The job ended: " + report().getDiagnostics());
          }
          return Files.exists(gate.resolve(GatedMapper.ARRIVED));
        });
    await("the job's first progress report", () -> report().getProgress() > 0);
    ApplicationId waiting = applicationOf(submit("waiting", "/job/never"));
    await(
        "the second job to be queued",
        () ->
            yarn.getApplicationAttempts(waiting).stream()
                .anyMatch(a -> a.getYarnApplicationAttemptState().name().equals("SCHEDULED")));

    ApplicationAttemptId attempt = report().getCurrentApplicationAttemptId();
    variables.put("application", applicationOf(job).toString());
    variables.put("waiting", waiting.toString());
    variables.put("attempt", attempt.toString());
    variables.put(
        "container", yarn.getApplicationAttemptReport(attempt).getAMContainerId().toString());
    variables.put("node", yarn.getNodeReports().get(0).getNodeId().toString());
    variables.put("job", job.getJobID().toString());
    variables.put("map", job.getJobID().toString().replace("job", "attempt") + "_m_000000_0");
    script.run("running-job.txt", "running: ");
    calls("running: ");
  }

  void afterwards(Script script) throws Exception {
    Files.createFile(gate.resolve(GatedMapper.OPEN));
    transcript.call("Job.waitForCompletion", () -> job.waitForCompletion(false));
    await(
        "the application to finish",
        () -> report().getYarnApplicationState() == YarnApplicationState.FINISHED);
    // In whichever layout, so that a wrong one shows as a difference and not as a timeout.
    String logs = variables.get("application") + "/" + variables.get("node").replace(':', '_');
    await("the aggregated logs", () -> find("/tmp/logs/*/{*,*/*}/" + logs).isPresent());
    // The history server moves the file when it is first asked for the job.
    job = new Cluster(conf).getJob(job.getJobID());
    String history = "/tmp/hadoop-yarn/staging/history/done/*/*/*/*/*.jhist";
    await("the history file", () -> find(history).isPresent());
    variables.put("history", find(history).orElseThrow().toString());
    script.run("finished-job.txt", "");
    calls("");
  }

  private void calls(String prefix) {
    transcript.call(
        prefix + "Job.getStatus",
        () -> List.of(job.getJobState(), job.getPriority(), job.getStatus().getQueue()));
    transcript.call(
        prefix + "Job.getTaskReports",
        () ->
            Arrays.stream(job.getTaskReports(TaskType.MAP))
                .map(task -> task.getTaskId() + " " + task.getCurrentStatus())
                .toList());
    transcript.call(
        prefix + "YarnClient.getYarnClusterMetrics",
        () -> yarn.getYarnClusterMetrics().getNumNodeManagers());
    transcript.call(
        prefix + "YarnClient.getNodeReports",
        () ->
            yarn.getNodeReports().stream()
                .map(
                    node ->
                        List.of(node.getNodeState(), node.getCapability(), node.getNodeLabels()))
                .toList());
  }

  private Optional<Path> find(String glob) throws IOException {
    return Arrays.stream(hdfs.globStatus(new Path(glob))).map(FileStatus::getPath).findFirst();
  }

  private ApplicationReport report() throws Exception {
    return yarn.getApplicationReport(applicationOf(job));
  }

  private static ApplicationId applicationOf(Job job) {
    return ApplicationId.newInstance(
        Long.parseLong(job.getJobID().getJtIdentifier()), job.getJobID().getId());
  }

  private static void await(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plusSeconds(PATIENCE_SECONDS);
    while (!condition.call()) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("Gave up waiting for " + what);
      }
      Thread.sleep(50);
    }
  }

  @Override
  public void close() throws IOException {
    yarn.close();
  }
}
