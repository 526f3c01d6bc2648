package dev.crossfade.roll.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.SandboxException;
import dev.crossfade.sandbox.Wait;
import dev.crossfade.sandbox.jobs.JobDirectory;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.ResourceManagerClient;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** One word count in a sandbox, from its input to the check of its output. */
public final class WordCountRun {
  static final String ROOT = "/rehearsal";

  private static final int INPUT_FILES = 4;
  private static final int WORDS_PER_FILE = 5_000;
  private static final Pattern COUNT = Pattern.compile("(.*)\t(\\d+)\n");
  private static final Pattern SUBMITTED =
      Pattern.compile("Submitted application (application_\\w+)");

  private final Sandbox sandbox;
  private final Distribution client;
  private final Configuration conf;
  private final JobDirectory directory;
  private final Map<String, Long> expectedCounts = new TreeMap<>();
  private final Map<Daemon, Distribution> nodesAtStart = new LinkedHashMap<>();
  private final ApplicationId application;
  private Duration timeout = Wait.LIMIT;
  private String hang = "";

  private WordCountRun(Sandbox sandbox, Class<?> program, Distribution client, String... options)
      throws IOException {
    this.sandbox = sandbox;
    this.client = client;
    this.conf = confOf(sandbox);
    this.directory = new JobDirectory(conf, ROOT + "/" + UUID.randomUUID());
    sandbox.all(Role.NODE_MANAGER).forEach(node -> nodesAtStart.put(node, node.distribution()));
    writeInput();
    directory.files().mkdirs(directory.hold());
    // Under Kerberos, the job's user is not this JVM's.
    directory.files().setPermission(directory.root(), FsPermission.getDirDefault());

    List<String> arguments = new ArrayList<>(Arrays.asList(options));
    arguments.add(directory.root().toString());
    Matcher submitted =
        SUBMITTED.matcher(
            sandbox
                .client(client)
                .addJar(OwnJars.jarOf(program))
                .run(program.getName(), arguments.toArray(new String[0]))
                .succeed());
    if (!submitted.find()) {
      throw new SandboxException("The " + client + " client did not log its application's id");
    }
    application = PinStore.parseApplicationId(submitted.group(1)).get();
  }

  /** Submits a program of {@code dev.crossfade.jobs}. Its maps wait for {@link #finish}. */
  public static WordCountRun submitHeld(
      Sandbox sandbox, Class<?> program, Distribution client, String... options)
      throws IOException {
    return new WordCountRun(sandbox, program, client, options);
  }

  /** A client's configuration for the sandbox, with nothing of this machine's own Hadoop. */
  public static Configuration confOf(Sandbox sandbox) {
    Configuration conf = new YarnConfiguration();
    sandbox.settings().forEach(conf::set);
    return conf;
  }

  private void writeInput() throws IOException {
    Random random = new Random(directory.root().hashCode());
    for (int file = 0; file < INPUT_FILES; file++) {
      StringBuilder text = new StringBuilder();
      for (int i = 1; i <= WORDS_PER_FILE; i++) {
        String word = "word" + random.nextInt(500);
        expectedCounts.merge(word, 1L, Long::sum);
        text.append(word).append(i % 10 == 0 ? '\n' : ' ');
      }
      try (OutputStream out =
          directory.files().create(new Path(directory.input(), "text-" + file))) {
        out.write(text.toString().getBytes(UTF_8));
      }
    }
  }

  public ApplicationId application() {
    return application;
  }

  /** Sets how long each wait may take. A job that outlasts one is killed, and has failed. */
  public WordCountRun waitingAtMost(Duration limit) {
    timeout = limit;
    return this;
  }

  /** Waits until a map runs on each node, or the job has died. */
  public void awaitFirstMaps() throws IOException {
    try (ResourceManagerClient yarn = new ResourceManagerClient(conf)) {
      awaitOrKill("a map on each node", () -> directory.mapsStarted() >= 2 || isOver(yarn));
    }
  }

  private void awaitOrKill(String what, Wait.Condition condition) throws IOException {
    try {
      Wait.until(what, timeout, condition);
    } catch (SandboxException outlasted) {
      hang = "it hung, and was killed after " + timeout.getSeconds() + " s of waiting for " + what;
      try (YarnClient yarn = YarnClient.createYarnClient()) {
        yarn.init(conf);
        yarn.start();
        yarn.killApplication(application);
      } catch (YarnException e) {
        throw new IOException("Cannot kill " + application + ", which hangs", e);
      }
    }
  }

  /**
   * Lets the job run to its end, and checks it.
   *
   * @param expected the Hadoop that all its containers must have loaded, if any is promised
   */
  public Outcome finish(String title, Optional<Distribution> expected) throws IOException {
    return outcome(title, faultOf(awaitEnd(), expected), Optional.empty());
  }

  /** The same for a job that must fail, and tell its owner that the runtime is the cause. */
  Outcome finishBroken(String title) throws IOException {
    String diagnostics = awaitEnd().getDiagnostics();
    Optional<String> cause =
        FailureCause.in(diagnostics)
            .filter(FailureCause::suggestsRuntime)
            .filter(any -> diagnostics.contains("runtime " + PluginInstaller.NEW_RUNTIME))
            .map(found -> found.className() + ": " + found.message());
    String fault = "it should have named a missing class and its runtime, but says: " + diagnostics;
    return outcome(title, cause.isPresent() ? "" : fault, cause);
  }

  private ApplicationReport awaitEnd() throws IOException {
    directory.files().delete(directory.hold(), true);
    try (ResourceManagerClient yarn = new ResourceManagerClient(conf)) {
      awaitOrKill("its end", () -> isOver(yarn));
      return yarn.report(application).get();
    }
  }

  private Outcome outcome(String title, String fault, Optional<String> plannedFailure)
      throws IOException {
    Set<String> versions = directory.versionsLoaded();
    String loaded = versions.isEmpty() ? "none started" : String.join(" + ", versions);
    Optional<Pin> pin = new PinStore(new StateDirectory(conf)).find(application);
    String runtime =
        pin.map(found -> found.decision().runtime() + " (" + loaded + ")").orElse(loaded);
    return new Outcome(title, client.version(), runtime, nodesUsed(), fault, plannedFailure);
  }

  private boolean isOver(ResourceManagerClient yarn) throws IOException {
    return yarn.report(application).filter(ResourceManagerClient::isOver).isPresent();
  }

  private String faultOf(ApplicationReport report, Optional<Distribution> expected)
      throws IOException {
    if (!hang.isEmpty()) {
      return hang;
    }
    if (report.getFinalApplicationStatus() != FinalApplicationStatus.SUCCEEDED) {
      return LoggedFailure.of(report, sandbox);
    }
    if (!counts().equals(expectedCounts)) {
      return "the output is wrong";
    }
    Set<String> versions = directory.versionsLoaded();
    if (versions.size() != 1) {
      return "its containers loaded Hadoop " + versions;
    }
    return expected
        .filter(hadoop -> !versions.contains(hadoop.version()))
        .map(hadoop -> "it should have run on Hadoop " + hadoop)
        .orElse("");
  }

  private Map<String, Long> counts() throws IOException {
    Map<String, Long> counts = new TreeMap<>();
    for (Matcher line = COUNT.matcher(directory.read(directory.result())); line.find(); ) {
      counts.merge(line.group(1), Long.parseLong(line.group(2)), Long::sum);
    }
    return counts;
  }

  private List<String> nodesUsed() throws IOException {
    List<String> used = new ArrayList<>();
    int number = 0;
    for (Map.Entry<Daemon, Distribution> node : nodesAtStart.entrySet()) {
      number++;
      if (!node.getKey().containerLogs(application.toString()).isEmpty()) {
        Distribution now = node.getKey().distribution();
        used.add(
            "nm" + number + " " + node.getValue() + (now.equals(node.getValue()) ? "" : ">" + now));
      }
    }
    return used;
  }
}
