package dev.crossfade.it.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Turns;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times {@code bin/crossfade}, from start to exit, on inputs of growing size. */
final class Commands {
  private static final int ROUNDS = 3;

  private final Figures figures;

  interface Input<S> {
    /** Makes the input, and returns the arguments, singly or in lists. */
    List<Object> of(S size) throws Exception;
  }

  Commands(Figures figures) {
    this.figures = figures;
  }

  /** Each run must print the proof, so that no early failure passes for speed. */
  <S> void time(String title, String proof, List<S> sizes, Input<S> input) throws Exception {
    Map<String, List<Object>> ways = new LinkedHashMap<>();
    for (S size : sizes) {
      ways.put(size.toString(), input.of(size));
    }
    figures.add(
        new Turns("ms for " + title)
            .take(ways, 0, ROUNDS, words -> Turns.millisOf(() -> run(proof, words))));
  }

  void time(String title, String proof, Object... words) throws Exception {
    time(title, proof, List.of(""), only -> List.of(words));
  }

  static Cli run(String proof, List<Object> words) throws Exception {
    Cli run = Cli.run(SubmittedJob.options(words.toArray()).toArray(String[]::new));
    assertThat(run.out().contains(proof))
        .as("%s gave %.2000s%s", words, run.out(), run.err())
        .isTrue();
    return run;
  }
}
