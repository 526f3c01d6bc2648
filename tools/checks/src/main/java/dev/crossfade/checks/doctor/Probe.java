package dev.crossfade.checks.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.checks.doctor.probe.ProbeDirectory;
import dev.crossfade.checks.doctor.probe.ProbeWordCount;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.Jdk;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** One tiny job on one runtime, from a stock client of the oldest, as the site's jobs will be. */
final class Probe {
  private static final String INPUT = "to be or not to be\n";
  private static final String RESULT = "be\t2\nnot\t1\nor\t1\nto\t2\n";

  private static final Pattern REFUSED_USER =
      Pattern.compile(
          "Requested user \\S+ is (banned|not whitelisted)|Running as root is not allowed"
              + "|User \\S+ not found");

  /** For the client to start, submit, and kill a job that is late. */
  private static final int GRACE_SECONDS = 60;

  private final HadoopRuntime runtime;
  private final ProbeDirectory directory;
  private final File log;
  private final int seconds;
  private final Process client;

  /** Submits the job, and does not wait. */
  Probe(
      Site site,
      HadoopRuntime runtime,
      Configuration conf,
      Map<String, String> overrides,
      Duration limit)
      throws IOException {
    this.runtime = runtime;
    this.seconds = Math.toIntExact(limit.toMillis() / 1000);
    Path home = FileSystem.get(conf).getHomeDirectory();
    this.directory =
        new ProbeDirectory(conf, new Path(home, "crossfade-probe-" + UUID.randomUUID()));
    directory.writeInput(INPUT);
    this.log = Files.createTempFile("crossfade-probe-", ".log").toFile();
    List<String> command = clientOf(site);
    overrides.forEach((key, value) -> command.add("-D" + key + "=" + value));
    Collections.addAll(
        command,
        "-D" + Names.JOB_RUNTIME + "=" + runtime.name(),
        directory.toString(),
        String.valueOf(seconds));
    this.client =
        new ProcessBuilder(command)
            .redirectOutput(log)
            .redirectError(new File("/dev/null"))
            .start();
  }

  private static List<String> clientOf(Site site) throws IOException {
    HadoopRuntime oldest = site.runtimes.get(0);
    List<String> classPath = new ArrayList<>();
    classPath.add(site.older.directory.toString());
    classPath.addAll(
        oldest.customClassPath().isEmpty() ? oldest.home().classPath() : oldest.customClassPath());
    classPath.add(OwnJars.jarOf(ProbeWordCount.class).toString());
    List<String> command = new ArrayList<>();
    Collections.addAll(
        command, oldest.jdk().home() + "/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    if (oldest.jdk().release() > 8) {
      command.addAll(
          Settings.split(
              Jdk.ADD_OPENS + " --add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED",
              " "));
    }
    Optional.ofNullable(System.getProperty("java.security.krb5.conf"))
        .ifPresent(file -> command.add("-Djava.security.krb5.conf=" + file));
    Collections.addAll(command, "-cp", String.join(":", classPath), ProbeWordCount.class.getName());
    return command;
  }

  /** Waits for the job, and tidies up. */
  Optional<Finding> finish() throws IOException {
    try {
      return fault().map(fault -> findingFor(runtime.toString(), fault));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      client.destroyForcibly();
      Files.delete(log.toPath());
      directory.delete();
    }
  }

  static Finding findingFor(String runtime, String fault) {
    Matcher refusal = REFUSED_USER.matcher(fault);
    if (refusal.find()) {
      return Finding.of(
          FindingType.PROBE,
          "No runtime was probed, as container-executor runs nothing for this user: "
              + refusal.group()
              + ".",
          "Run --probe as a user who runs jobs: one with an account on the nodes, whom"
              + " banned.users and min.user.id in container-executor.cfg allow.");
    }
    return Finding.of(
        FindingType.PROBE,
        "A job that asks for " + runtime + " " + fault,
        "Read its logs with: yarn logs -applicationId ID. A task's fault is in syslog, and the"
            + " choice of runtime in crossfade.log. Under Kerberos, the shuffle needs libhadoop in"
            + " each NodeManager. For another queue, give -Dmapreduce.job.queuename=NAME.");
  }

  private Optional<String> fault() throws IOException, InterruptedException {
    if (!client.waitFor((long) seconds + GRACE_SECONDS, TimeUnit.SECONDS)) {
      return Optional.of("did not end, as its client hangs.");
    }
    if (client.exitValue() != 0) {
      List<String> lines =
          Settings.split(new String(Files.readAllBytes(log.toPath()), UTF_8), "\n");
      return Optional.of(
          "fails: "
              + (lines.isEmpty()
                  ? "its client exits with " + client.exitValue()
                  : lines.get(lines.size() - 1)));
    }
    Set<String> loaded = directory.versionsLoaded();
    if (!loaded.equals(Collections.singleton(runtime.version().toString()))) {
      return Optional.of(
          "runs on Hadoop "
              + String.join(" and ", loaded)
              + ". A force rule, a node without the plugin or mapreduce.application.framework.path"
              + " does that.");
    }
    return directory.result().equals(RESULT)
        ? Optional.empty()
        : Optional.of("gives a wrong result.");
  }
}
