package dev.crossfade.it.support;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The costs of one piece of work, done in several ways. They take turns, so that a busy moment of
 * the machine meets all. The first way is the one that the others are compared with.
 */
public final class Turns {
  private final String title;
  private final Map<String, Sample> costs = new LinkedHashMap<>();

  private int begun;

  public Turns(String title) {
    this.title = title;
  }

  /** Does the work in one way, and returns what that cost. */
  public interface Cost<W> {
    double of(W way) throws Exception;
  }

  /** Something to time. */
  public interface Work {
    void run() throws Exception;
  }

  public static double millisOf(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  /** Adds rounds. Each begins with another way. */
  public <W> Turns take(Map<String, W> ways, int warmUpRounds, int rounds, Cost<W> cost)
      throws Exception {
    List<String> names = List.copyOf(ways.keySet());
    names.forEach(this::of);
    for (int round = -warmUpRounds; round < rounds; round++, begun++) {
      for (int turn = 0; turn < names.size(); turn++) {
        String name = names.get((begun + turn) % names.size());
        double value = cost.of(ways.get(name));
        if (round >= 0) {
          of(name).add(value);
        }
      }
    }
    return this;
  }

  public Sample of(String way) {
    return costs.computeIfAbsent(way, first -> new Sample());
  }

  @Override
  public String toString() {
    Sample first = costs.values().iterator().next();
    StringBuilder text = new StringBuilder(title + "\n");
    costs.forEach(
        (way, sample) ->
            text.append(
                "  %-28s %-28s %s%n"
                    .formatted(way, sample, sample == first ? "" : "speed " + first.over(sample))));
    return text.toString();
  }
}
