package dev.crossfade.roll.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.Commands;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.util.Shell;

/**
 * Lets a cluster file's commands stop, switch and start a sandbox's daemons. Its script passes each
 * request through a named pipe, and waits for the answer on another.
 */
final class SandboxControlServer implements Closeable {
  static final String SCRIPT = "sandboxctl";

  private final Sandbox sandbox;
  private final List<Distribution> versions;
  private final RandomAccessFile requests;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  SandboxControlServer(Sandbox sandbox, List<Distribution> versions) throws IOException {
    this.sandbox = sandbox;
    this.versions = versions;
    try (InputStream script = SandboxControlServer.class.getResourceAsStream(SCRIPT)) {
      Files.copy(script, sandbox.directory().resolve(SCRIPT));
    }
    Path pipe = sandbox.directory().resolve("requests");
    Shell.execCommand("mkfifo", "-m", "600", pipe.toString());
    // Open for writing too, so that it never reads an end.
    requests = new RandomAccessFile(pipe.toFile(), "rw");
    threads.execute(this::listen);
  }

  private void listen() {
    try (RandomAccessFile in = requests) {
      for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
        List<String> words = Arrays.asList(line.trim().split(" +", -1));
        threads.execute(() -> answer(words));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * The words are the answer's pipe, a verb, the role, the address, the version, the goal and the
   * arguments.
   */
  private void answer(List<String> words) {
    try (RandomAccessFile reply =
        new RandomAccessFile(sandbox.directory().resolve(words.get(0)).toFile(), "rw")) {
      String result = "done";
      try {
        obey(
            words.get(1),
            find(words.get(2), words.get(3)),
            words.get(4),
            words.get(5),
            words.subList(6, words.size()));
      } catch (IOException | RuntimeException e) {
        result = Printable.line(e.toString());
      }
      reply.write((result + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void obey(String verb, Daemon daemon, String version, String goal, List<String> arguments)
      throws IOException {
    synchronized (daemon) {
      if (verb.equals(Commands.STOP)) {
        daemon.stop();
      } else if (verb.equals(Commands.START)) {
        daemon.arguments(arguments.toArray(new String[0])).launch();
      } else {
        daemon.switchTo(
            versions.stream().filter(hadoop -> hadoop.version().equals(version)).findAny().get());
        if (goal.equals(Goal.COMMIT.toString())) {
          daemon.set(Names.FORMATS, "hadoop3");
        }
      }
    }
  }

  private Daemon find(String role, String address) {
    return sandbox.all(RollMember.roleNamed(role)).stream()
        .filter(
            daemon ->
                sandbox.all(daemon.role()).size() == 1 || address.endsWith(":" + portOf(daemon)))
        .findAny()
        .orElseThrow(() -> new CrossfadeException("the sandbox has no " + role + " at " + address));
  }

  private static String portOf(Daemon daemon) {
    return daemon.setting(addressKeyOf(daemon)).replaceFirst(".*:", "");
  }

  private static String addressKeyOf(Daemon daemon) {
    switch (daemon.role()) {
      case JOURNAL_NODE:
        return "dfs.journalnode.rpc-address";
      case NAME_NODE:
        return "dfs.namenode.rpc-address";
      case FAILOVER_CONTROLLER:
        return "dfs.ha.zkfc.port.sandbox." + daemon.setting("dfs.ha.namenode.id");
      case RESOURCE_MANAGER:
        return "yarn.resourcemanager.webapp.address";
      case ROUTER:
        return "dfs.federation.router.http-address";
      case DATA_NODE:
        return "dfs.datanode.address";
      default:
        return "yarn.nodemanager.webapp.address";
    }
  }

  @Override
  public void close() throws IOException {
    requests.write('\n');
    threads.shutdown();
  }
}
