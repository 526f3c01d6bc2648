package dev.crossfade.jobs.policy;

import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.live.LiveCluster.Question;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Master;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.Printable;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** Asks the live NodeManagers, and returns by a deadline however many of them hang. */
final class LiveNodes implements Closeable {
  /** A dead node keeps a thread for seconds, and a rack may have died. */
  private static final int THREADS = 256;

  private final Web web;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final Future<List<LiveDaemon>> listing;

  /** Begins to ask the ResourceManagers. */
  LiveNodes(Configuration conf) {
    web = new Web(conf);
    listing = threads.submit(() -> list(conf));
  }

  private List<LiveDaemon> list(Configuration conf) throws IOException {
    List<Master> managers = new Addresses(conf).masters();
    managers.removeIf(master -> master.role != Role.RESOURCE_MANAGER);
    LiveCluster cluster = LiveCluster.find(managers, web);
    if (cluster.active(Role.RESOURCE_MANAGER).isEmpty()) {
      throw new IOException(
          cluster.unreachable().entrySet().stream()
              .map(silent -> silent.getKey() + ": " + silent.getValue())
              .findFirst()
              .orElse("none is active"));
    }
    return cluster.all(Role.NODE_MANAGER);
  }

  /** Throws, with the cause as its message, if no ResourceManager has listed them in time. */
  List<LiveDaemon> all(Instant deadline) throws IOException {
    return await(listing, deadline);
  }

  /**
   * The answer of each node.
   *
   * @param silence makes an answer from the reason why there is none
   */
  <T> Map<LiveDaemon, T> ask(
      Collection<LiveDaemon> nodes,
      Question<LiveDaemon, T> question,
      Function<String, T> silence,
      Instant deadline) {
    Map<LiveDaemon, Future<T>> pending = new LinkedHashMap<>();
    nodes.forEach(node -> pending.put(node, threads.submit(() -> question.putTo(node))));
    Map<LiveDaemon, T> answers = new LinkedHashMap<>();
    pending.forEach(
        (node, answer) -> {
          try {
            answers.put(node, await(answer, deadline));
          } catch (IOException e) {
            answer.cancel(true);
            answers.put(node, silence.apply(String.valueOf(e.getMessage())));
          }
        });
    return answers;
  }

  private static <T> T await(Future<T> answer, Instant deadline) throws IOException {
    try {
      long left = Duration.between(Instant.now(), deadline).toMillis();
      return answer.get(left, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new IOException("no answer in time", e);
    } catch (ExecutionException e) {
      String cause = e.getCause() instanceof IOException ? e.getCause().getMessage() : null;
      throw new IOException(
          Printable.line(String.valueOf(cause == null ? e.getCause() : cause)), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    web.close();
  }
}
