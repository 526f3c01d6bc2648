package dev.crossfade.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.rehearsal.RehearsalCluster;
import dev.crossfade.sandbox.Kdc;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs {@code crossfade roll} on a sandbox, with commands that can be made to misbehave. */
public final class Operator implements AutoCloseable {
  /** A file called VERB-PORT holds what to do before that command. */
  private static final String WITH_FAULTS =
      "echo $1 \\$role \\$address >> commands; f=$1-\\${address##*:}; [ ! -e \\$f ] || . ./\\$f;"
          + " bash sandboxctl $1";

  public final Sandbox sandbox;

  /** More variables for the command. */
  public final Map<String, String> environment = new HashMap<>();

  private final RehearsalCluster cluster;

  public Operator(Path directory) throws IOException {
    sandbox = Sandbox.in(directory);
    cluster = new RehearsalCluster(sandbox, Hadoops.OLD, Hadoops.NEW, Optional.of(Hadoops.PLUGIN));
  }

  public void start(boolean ha, int workers) throws IOException {
    cluster.start(ha, false, workers);
    edit("bash sandboxctl (\\w+)", WITH_FAULTS);
  }

  /** The roll then logs in from a keytab, and may run its containers as any user. */
  public void startSecured(int workers) throws IOException {
    sandbox.set("hadoop.proxyuser.hdfs.hosts", "*").set("hadoop.proxyuser.hdfs.users", "*");
    cluster.start(false, true, workers);
    edit("bash sandboxctl (\\w+)", WITH_FAULTS);
    edit("\\A", "keytab: kdc/keytab\nprincipal: " + Kdc.HDFS + "\n");
    environment.put("CROSSFADE_OPTS", "-Djava.security.krb5.conf=" + file("krb5.conf"));
  }

  public void edit(String regex, String replacement) throws IOException {
    Files.writeString(
        cluster.clusterFile(),
        Files.readString(cluster.clusterFile()).replaceAll(regex, replacement));
  }

  public Path fault(String verb, String address, String script) throws IOException {
    return Files.writeString(file(verb + "-" + address.replaceFirst(".*:", "")), script);
  }

  public Path file(String name) {
    return sandbox.directory().resolve(name);
  }

  /** How often a command has run, such as {@code start datanode localhost:1234}. */
  public long count(String command) throws IOException {
    return Files.exists(file("commands"))
        ? Files.readAllLines(file("commands")).stream()
            .filter(line -> line.startsWith(command))
            .count()
        : 0;
  }

  public Cli roll(String... arguments) throws Exception {
    return Cli.run(command(arguments));
  }

  /** Its output goes to {@code roll.out}. */
  public Process begin(String... arguments) throws IOException {
    return command(arguments)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(file("roll.out").toFile()))
        .start();
  }

  /** Waits for a command to have begun, and fails if the roll ends first. */
  public void awaitCommand(Process roll, String command) {
    await()
        .atMost(Duration.ofMinutes(4))
        .failFast(() -> assertThat(roll.isAlive()).as(Files.readString(file("roll.out"))).isTrue())
        .until(() -> count(command) > 0);
  }

  public void assertAllRunOn(Distribution hadoop) {
    assertThat(EnumSet.complementOf(EnumSet.of(Role.ZOOKEEPER)))
        .flatMap(sandbox::all)
        .isNotEmpty()
        .allMatch(daemon -> daemon.isRunning() && daemon.distribution().equals(hadoop));
  }

  private ProcessBuilder command(String... arguments) {
    ProcessBuilder command = Cli.command("roll").directory(sandbox.directory().toFile());
    command.command().addAll(List.of(arguments));
    command.environment().putAll(environment);
    return command;
  }

  @Override
  public void close() throws IOException {
    try (sandbox) {
      cluster.close();
    }
  }
}
