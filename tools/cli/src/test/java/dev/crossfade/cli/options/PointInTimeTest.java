package dev.crossfade.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class PointInTimeTest {
  private final PointInTime parser =
      new PointInTime(Clock.fixed(Instant.parse("2026-03-10T12:00:00Z"), ZoneId.of("Asia/Tokyo")));

  @ParameterizedTest
  @CsvSource({
    "7d, 2026-03-03T12:00:00Z",
    "12h, 2026-03-10T00:00:00Z",
    "' 90m ', 2026-03-10T10:30:00Z",
    "0s, 2026-03-10T12:00:00Z",
    "2026-03-01, 2026-02-28T15:00:00Z",
    "2026-03-01 14:30, 2026-03-01T05:30:00Z",
    "2026-03-01T14:30:15, 2026-03-01T05:30:15Z",
    "2026-03-01T14:30Z, 2026-03-01T14:30:00Z",
    "2026-03-01 14:30:00-08:00, 2026-03-01T22:30:00Z"
  })
  void reads(String text, Instant time) {
    assertThat(parser.convert(text)).isEqualTo(time);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "7",
        "-7d",
        "1M",
        "1.5h",
        "999999999d",
        "03/04/2026",
        "2026-02-30",
        "2026-03-01 25:00",
        "+999999999-01-01"
      })
  void refuses(String text) {
    assertThatThrownBy(() -> parser.convert(text))
        .isInstanceOf(TypeConversionException.class)
        .hasMessageStartingWith("'" + text + "' is ");
  }
}
