package dev.crossfade.jobs.clients;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TallyTest {
  @Test
  void rowsHaveALimit() {
    Tally tally = new Tally(EnumSet.allOf(Column.class), Set.of());
    IntStream.range(0, Tally.MAX_ROWS)
        .forEach(row -> tally.add("3.3.6", "user" + row % 2000, "/" + row / 2000, 0));

    assertThatThrownBy(() -> tally.add("2.7.3", "user0", "/0", 0))
        .hasMessageContaining("Use --by user");
  }
}
