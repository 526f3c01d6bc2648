package dev.crossfade.checks.doctor.trial;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs a command in Linux namespaces of its own. It sees this host's files read-only, and none of
 * its processes, ports, sockets or devices. The kernel enforces that, so it also holds for native
 * code and for child processes. The command ends with this JVM, however that ends.
 */
public final class Confinement {
  /** The command's working and home directory, in memory. It can write nowhere else on the host. */
  public static final String SCRATCH = "/dev/scratch";

  private static final String READY = "crossfade-confined\n";
  private static final int OUTPUT_LIMIT = 16 << 20;
  private static final Pattern SOCKET_PATH = Pattern.compile("^\\S+(?: +\\S+){6} (/.*)");
  private static final Pattern SYMPTOM =
      Pattern.compile(
          "Read-only file system|Permission denied|No space left|Network is unreachable"
              + "|Connection refused|(Connect|UnknownHost|UnresolvedAddress|Krb)Exception"
              + "|OutOfMemoryError");

  private Confinement() {}

  /**
   * Returns what the command has written to both of its outputs.
   *
   * @param hosts names that the command can resolve, each to a loopback address
   * @throws IOException if this host does not allow the confinement, or at the time limit
   */
  public static String run(
      List<String> command, Map<String, String> variables, Collection<String> hosts, Duration limit)
      throws IOException {
    List<String> words = unshare();
    Set<String> sockets = socketsOfThisHost();
    // With -p, Bash takes no code from the site's variables.
    Collections.addAll(words, "/bin/bash", "-pc", script("confine.sh"), "confine", linesFor(hosts));
    words.add(String.valueOf(sockets.size()));
    words.addAll(sockets);
    words.addAll(command);
    ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().putAll(variables);
    builder.environment().put("HOME", SCRATCH);
    builder.environment().put("TMPDIR", SCRATCH);
    builder.environment().put("_JAVA_OPTIONS", javaOptions(variables));
    String output = outputOf(builder.start(), limit);
    int ready = output.indexOf(READY);
    if (ready < 0) {
      throw new IOException(
          "this user cannot confine a process here ("
              + output.trim()
              + "). Run doctor as root, or allow user namespaces");
    }
    return output.substring(ready + READY.length());
  }

  /** Root needs no user namespace, and in one could not read other users' files. */
  private static List<String> unshare() throws IOException {
    List<String> words = new ArrayList<>();
    Collections.addAll(
        words, "unshare", "--mount", "--propagation=private", "--net", "--ipc", "--pid", "--fork");
    if (!Files.getAttribute(Paths.get("/proc/self"), "unix:uid").equals(0)) {
      words.add("--map-root-user");
    }
    return words;
  }

  private static Set<String> socketsOfThisHost() throws IOException {
    Set<String> paths = new TreeSet<>();
    for (String line : Files.readAllLines(Paths.get("/proc/net/unix"), ISO_8859_1)) {
      Matcher socket = SOCKET_PATH.matcher(line);
      if (socket.matches()) {
        paths.add(new String(socket.group(1).getBytes(ISO_8859_1), UTF_8));
      }
    }
    return paths;
  }

  private static String linesFor(Collection<String> hosts) {
    StringBuilder lines = new StringBuilder();
    int count = 0;
    for (String host : hosts) {
      lines.append("127.1." + count / 250 + "." + (count % 250 + 1) + " " + host + "\n");
      count++;
    }
    return lines.toString();
  }

  /** Every JVM reads this variable after its command line, so no option gives it a larger heap. */
  private static String javaOptions(Map<String, String> variables) {
    return variables.getOrDefault("_JAVA_OPTIONS", "")
        + " -Xms192m -Xmx512m -Xmn128m -XX:-AlwaysPreTouch -XX:-UseLargePages -XX:-UsePerfData"
        + " -XX:TieredStopAtLevel=1 -Djava.io.tmpdir="
        + SCRATCH;
  }

  private static String outputOf(Process process, Duration limit) throws IOException {
    FutureTask<byte[]> output =
        new FutureTask<>(() -> Streams.readUpTo(process.getInputStream(), OUTPUT_LIMIT));
    Thread reader = new Thread(output, "confined-output");
    reader.setDaemon(true);
    reader.start();
    try {
      return new String(output.get(limit.toMillis(), TimeUnit.MILLISECONDS), UTF_8);
    } catch (TimeoutException e) {
      throw new IOException("it takes over " + limit.toMillis() / 1000 + " s", e);
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      process.getOutputStream().close();
    }
  }

  static String script(String name) throws IOException {
    try (InputStream in = requireNonNull(Confinement.class.getResourceAsStream(name), name)) {
      return new String(Streams.readUpTo(in, OUTPUT_LIMIT), UTF_8);
    }
  }

  /** Whether a failure may be due to the confinement, or to the user who runs it. */
  public static boolean mayCause(String failure) {
    return SYMPTOM.matcher(failure).find();
  }
}
