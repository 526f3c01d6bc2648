package dev.crossfade.jobs.clients;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TallyTest {
  @Test
  void rowsHaveALimit() {
    Tally.Buffer tally = new Tally().new Buffer();
    IntStream.range(0, Tally.MAX_ROWS).forEach(key -> tally.add(key, 0));
    tally.flush();
    tally.add(-1, 0);

    assertThatThrownBy(tally::flush).hasMessageContaining("Use --by user");
  }
}
