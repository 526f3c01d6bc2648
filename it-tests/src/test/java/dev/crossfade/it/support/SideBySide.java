package dev.crossfade.it.support;

import static org.junit.jupiter.api.Assertions.assertAll;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.function.Executable;

/** Runs independent steps of a test at once, as one job or one command leaves a core idle. */
public final class SideBySide {
  private SideBySide() {}

  /** Waits for every step, and reports each that has failed. */
  public static void run(Executable... steps) {
    List<Executable> outcomes = new ArrayList<>();
    for (Executable step : steps) {
      CompletableFuture<Void> outcome = new CompletableFuture<>();
      new Thread(() -> complete(outcome, step)).start();
      outcomes.add(outcome::get);
    }
    assertAll(outcomes);
  }

  private static void complete(CompletableFuture<Void> outcome, Executable step) {
    try {
      step.execute();
      outcome.complete(null);
    } catch (Throwable failure) {
      outcome.completeExceptionally(failure);
    }
  }
}
