package dev.crossfade.cli.conf;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | any                    | TRUE       | true
          true  | any                    | 0.75f      | .750
          true  | any                    | 0x10       | 16
          true  | any                    | 128M       | 134217728
          true  | any                    | 1h         | 60m
          true  | any                    | a , b,     | a,b
          true  | dfs.heartbeat.interval | 1m         | 60
          false | dfs.heartbeat.interval | 1m         | 1048576
          false | any                    | 30s        | 30
          false | any                    | a,b        | b,a
          false | any                    | Alice      | alice
          false | any                    | 999e       | 1
          false | old-release            | 2.10       | 2.1
          """)
  void sameMeansTheSameToHadoop(boolean same, String key, String one, String other) {
    assertThat(new Values().same(key, one, other)).isEqualTo(same);
    assertThat(new Values().same(key, other, one)).isEqualTo(same);
  }
}
