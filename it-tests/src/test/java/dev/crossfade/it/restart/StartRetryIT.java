package dev.crossfade.it.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.programs.BrokenConnection;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request to start a container, whose connection the NodeManager's stop breaks. */
@NoCluster
class StartRetryIT {
  @Test
  void isRepeated() throws Exception {
    isRepeatedOn(Hadoops.OLD.version());
  }

  @ParameterizedTest
  @Tag("extended")
  @ValueSource(strings = {"2.10.2", "3.3.6", "3.4.1", "3.5.0"})
  void isRepeatedOn(String version) throws Exception {
    assertThat(connections(version, List.of())).isOne();
    assertThat(connections(version, List.of(Hadoops.AGENT))).isGreaterThan(1);
  }

  private static int connections(String version, List<String> options) throws Exception {
    return Integer.parseInt(
        Java.run(
                Java.jarsOf(Hadoops.release(version).home()),
                options,
                BrokenConnection.class.getName())
            .succeed());
  }
}
