package dev.crossfade.cluster.live;

import dev.crossfade.selector.CrossfadeException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Calls many daemons at once, on a bounded number of threads. */
public final class ParallelCalls implements AutoCloseable {
  private static final int THREADS = 32;

  private final ExecutorService threads;

  public ParallelCalls() {
    this(THREADS);
  }

  ParallelCalls(int atOnce) {
    threads = Executors.newFixedThreadPool(atOnce);
  }

  /** The answers, in the order of the daemons. */
  public <K, V> Map<K, V> askAll(Collection<K> daemons, Function<K, V> question) {
    Map<K, CompletableFuture<V>> pending = new LinkedHashMap<>();
    for (K daemon : daemons) {
      pending.put(daemon, CompletableFuture.supplyAsync(() -> question.apply(daemon), threads));
    }
    Map<K, V> answers = new LinkedHashMap<>();
    try {
      pending.forEach((daemon, answer) -> answers.put(daemon, answer.join()));
    } catch (CompletionException e) {
      // Such as the lack of a Kerberos ticket, which the command must tell as it is.
      throw e.getCause() instanceof CrossfadeException ? (CrossfadeException) e.getCause() : e;
    }
    return answers;
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
