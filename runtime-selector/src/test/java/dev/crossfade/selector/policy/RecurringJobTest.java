package dev.crossfade.selector.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecurringJobTest {
  /** If these changed, installing a new release would move jobs between runtimes. */
  @ParameterizedTest
  @CsvSource({
    "alice, 'Nightly load 2024-05-01', 98.12",
    "bob, '', 69.24",
    "rené, 'données 7', 91.24",
    "etl, 'deadbeef-cafe', 3.10",
  })
  void aJobKeepsThePercentageThatIncludesIt(String user, String name, BigDecimal first) {
    long key = RecurringJob.keyOf(user, name);

    assertThat(RecurringJob.firstPercentOf(key)).isEqualTo(first);
    assertThat(RecurringJob.isWithin(key, first.doubleValue())).isTrue();
    assertThat(RecurringJob.isWithin(key, first.doubleValue() - 0.01)).isFalse();
  }

  @Test
  void runsDifferOnlyInDigitsAndUuids() {
    String name = "load 17 3f2b8c1e-9a4d-4e7f-b6c5-0d1e2f3a4b5c";
    long key = RecurringJob.keyOf("alice", name);

    assertThat(RecurringJob.keyOf("alice", "load 9 AAAAAAAA-BBBB-CCCC-DDDD-EEEEEEEEEEEE"))
        .isEqualTo(key);
    assertThat(RecurringJob.keyOf("alice2", name)).isNotEqualTo(key);
    assertThat(RecurringJob.keyOf("alice", "re" + name)).isNotEqualTo(key);
    assertThat(RecurringJob.nameOf(name)).isEqualTo("load # #");
    assertThat(RecurringJob.parse(RecurringJob.format(-2))).isEqualTo(-2);
  }
}
