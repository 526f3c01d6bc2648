package dev.crossfade.it.support;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.library.Library;
import dev.crossfade.it.programs.ReportingJob;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.jobs.JobDirectory;
import dev.crossfade.selector.state.ResourceManagerClient;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/** A MapReduce job that a stock client has submitted to a sandbox. */
public final class SubmittedJob {
  private static final Pattern APPLICATION =
      Pattern.compile("Submitted application (application_\\w+)");

  private final Sandbox sandbox;
  private final Yarn yarn;
  private final String directory;
  private final ApplicationId id;

  private SubmittedJob(Sandbox sandbox, Yarn yarn, String directory, String clientOutput) {
    this.sandbox = sandbox;
    this.yarn = yarn;
    this.directory = directory;
    this.id =
        ApplicationId.fromString(
            APPLICATION.matcher(clientOutput).results().findFirst().orElseThrow().group(1));
  }

  public static SubmittedJob reportingJob(
      Sandbox sandbox, Yarn yarn, Distribution client, List<String> options) throws IOException {
    String directory = "/stories/" + UUID.randomUUID();
    try (OutputStream out = FileSystem.get(yarn.conf()).create(path(directory + "/in"))) {
      out.write('\n');
    }
    List<String> arguments = new ArrayList<>(options);
    arguments.add(directory);
    Client stock = sandbox.client(client).addJar(jarOfPackage(ReportingJob.class, sandbox));
    String output =
        stock.run(ReportingJob.class.getName(), arguments.toArray(String[]::new)).succeed();
    return new SubmittedJob(sandbox, yarn, directory, output);
  }

  /** The options include {@code -async}, after any generic ones. */
  public static SubmittedJob distCp(
      Sandbox sandbox, Yarn yarn, Distribution client, List<String> options) throws IOException {
    Path jar = client.home().resolve("share/hadoop/tools/lib/hadoop-distcp-" + client + ".jar");
    Client stock = sandbox.client(client).addJar(jar);
    String output =
        stock.run("org.apache.hadoop.tools.DistCp", options.toArray(String[]::new)).succeed();
    return new SubmittedJob(sandbox, yarn, "", output);
  }

  /** The options by which a job's containers do without a patch. */
  public static List<String> without(String patch) {
    return Stream.of("yarn.app.mapreduce.am.env", "mapred.child.env")
        .map(key -> "-D" + key + "=CROSSFADE_PATCHES_OFF=" + patch)
        .toList();
  }

  /** Options from single words and lists of them. */
  public static List<String> options(Object... parts) {
    return Stream.of(parts)
        .flatMap(part -> part instanceof List<?> list ? list.stream() : Stream.of(part))
        .map(Object::toString)
        .toList();
  }

  public static List<String> shippingLibrary(Sandbox sandbox) throws IOException {
    return options("-libjars", jarOfPackage(Library.class, sandbox));
  }

  /** Written once for each sandbox, as another client may be reading it. */
  public static synchronized Path jarOfPackage(Class<?> type, Sandbox sandbox) throws IOException {
    Path jar = sandbox.directory().resolve(type.getSimpleName() + ".jar");
    if (Files.exists(jar)) {
      return jar;
    }
    Path classes = OwnJars.jarOf(type);
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar));
        Stream<Path> files = Files.list(classes.resolve(type.getPackageName().replace('.', '/')))) {
      for (Path file : files.toList()) {
        out.putNextEntry(new ZipEntry(classes.relativize(file).toString()));
        Files.copy(file, out);
      }
    }
    return jar;
  }

  public ApplicationId id() {
    return id;
  }

  public String jobId() {
    return id.toString().replace("application", "job");
  }

  /** The job as its ApplicationMaster, or later the history server, tells it. */
  public Job job() throws Exception {
    return new Cluster(new JobConf(yarn.conf())).getJob(JobID.forName(jobId()));
  }

  /** Waits until a container's log or the diagnostics hold the text. */
  public SubmittedJob awaitLog(String text) throws Exception {
    await().pollInterval(Duration.ofMillis(300)).until(() -> isOver() || logs().contains(text));
    assertThat(logs()).contains(text);
    return this;
  }

  public SubmittedJob succeed() throws Exception {
    await().until(this::isOver);
    assertThat(report().getFinalApplicationStatus())
        .as(logs())
        .isEqualTo(FinalApplicationStatus.SUCCEEDED);
    return this;
  }

  public void kill() throws Exception {
    yarn.client().killApplication(id);
  }

  public String output() throws IOException {
    return new JobDirectory(yarn.conf(), directory).read(path(directory + "/out/part-r-00000"));
  }

  /** The diagnostics, and what all its containers have logged. */
  public String logs() throws Exception {
    StringBuilder logs = new StringBuilder(report().getDiagnostics());
    for (Daemon node : sandbox.all(Role.NODE_MANAGER)) {
      for (Path container : node.containerLogs(id.toString())) {
        for (String name :
            List.of("crossfade.log", "prelaunch.err", "stdout", "stderr", "syslog")) {
          if (Files.exists(container.resolve(name))) {
            logs.append(new String(Files.readAllBytes(container.resolve(name)), UTF_8));
          }
        }
      }
    }
    return logs.toString();
  }

  private boolean isOver() throws Exception {
    return ResourceManagerClient.isOver(report());
  }

  private ApplicationReport report() throws Exception {
    return yarn.client().getApplicationReport(id);
  }
}
