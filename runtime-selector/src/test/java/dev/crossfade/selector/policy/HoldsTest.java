package dev.crossfade.selector.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.selector.CrossfadeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HoldsTest {
  /** Format 1 as it is stored. Every later release must read it. */
  private static final String STORED =
      """
      format 1
      ff00000000000001\t2\talice\tload #\th2\tlinkage\tapplication_1_0007\t1700000000000\t
      3\t3\tbob\treport\th2\toperator\tapplication_1_0009\t1700000000001\tcarol as yarn
      """;

  private static Hold hold(long job, long workflow, String user, String name) {
    return new Hold(job, workflow, user, name, "h3", Hold.Cause.REPEATED, "app", 1, "");
  }

  @Test
  void theStoredFormReadsAndWritesUnchanged() {
    Holds holds = Holds.decode(STORED);

    assertThat(holds.encode()).isEqualTo(STORED);
    assertThat(holds.on("alice", 0xff00000000000001L).orElseThrow().name).isEqualTo("load #");
    assertThat(holds.moving("alice", 2)).hasSize(1);
    assertThat(holds.on("alice", 2)).isEmpty();
    assertThat(holds.moving("alice", 3)).isEmpty();
  }

  @Test
  void aJobCannotAddAHoldThroughItsNameOrItsUser() {
    String forged = "x\n" + STORED.lines().toList().get(2);

    Holds holds = Holds.decode(Holds.NONE.with(hold(1, 1, forged, forged)).encode());

    assertThat(holds.all()).hasSize(1);
    assertThat(holds.moving(forged, 1)).hasSize(1);
  }

  @Test
  void aHoldReplacesOnlyThatOfTheSameJobInTheSameWorkflow() {
    Holds holds = Holds.decode(STORED).with(hold(3, 3, "bob", "a")).with(hold(3, 4, "bob", "b"));

    assertThat(holds.moving("bob", 3)).map(hold -> hold.name).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "format 2\n",
        "format 1\n3\t3\tbob\treport\th2\toperator\tapp\t1\tcar",
        "format 1\n3\t3\tbob\n",
        "format 1\nx\t3\tbob\treport\th2\toperator\tapp\t1\t\n"
      })
  void anythingElseIsRefused(String text) {
    assertThatThrownBy(() -> Holds.decode(text)).isInstanceOf(CrossfadeException.class);
  }
}
