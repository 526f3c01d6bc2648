package dev.crossfade.yarn.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Homes;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSettingsTest {
  private Configuration conf;

  @BeforeEach
  void configure(@TempDir Path directory) {
    conf =
        Homes.conf(
            "runtimes",
            "new,old",
            "default-runtime",
            "new",
            "runtime.old.home",
            Homes.apache(directory.resolve("old"), "2.10.2"),
            "runtime.new.home",
            Homes.apache(directory.resolve("new"), "3.3.6"));
    conf.set("fs.defaultFS", "hdfs://localhost");
  }

  @Test
  void defaultsAndTypedValues() {
    conf.set("crossfade.observe-only", " TRUE\n");
    conf.set("crossfade.launch-timeout", "90 S");
    conf.set("crossfade.runtime.retired.home", "/gone");
    // Other daemons' settings, from a site file that all share.
    conf.set("crossfade.formats", "hadoop3");
    conf.set("crossfade.hdfs.old-release", "2.10");
    conf.set("crossfade.datanode.trash-limit", "0");

    NodeSettings settings = new NodeSettings(conf, Map.of());

    assertThat(settings.unpinnedRuntime).isEqualTo("old");
    assertThat(settings.observeOnly).isTrue();
    assertThat(settings.launchTimeout).hasSeconds(90);
    assertThat(settings.pinGracePeriod).hasMinutes(10);
  }

  @ParameterizedTest
  @CsvSource({"file:///, this host's own disk", "s3a://bucket, no atomic rename"})
  void theDefaultStateDirectoryMustBeOneThatNodesCanShare(
      String defaultFileSystem, String message) {
    conf.set("fs.defaultFS", defaultFileSystem);

    assertThatThrownBy(() -> new NodeSettings(conf, Map.of()))
        .hasMessageStartingWith("crossfade.state-dir")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "observe-only, yes, neither true nor false",
    "observe_only, true, not a Crossfade setting",
    "runtime.old.java_home, /x, not a Crossfade setting",
    "runtime.olde.java-home, /x, not a Crossfade setting",
    "launch-timeout, 300, with a unit",
    "agent-jar, /no/such.jar, not a readable file",
    "old-libraries-dir, /no/such, has no readable libraries.txt",
    "old-libraries-off, 1, neither true nor false",
    "pin-grace-period, 0s, positive time",
    "unpinned-runtime, oldest, unknown runtime",
    "default-runtime, ' ', is not set",
    "rules, default old, only 'use' and 'force'",
    "state-dir, crossfade, not an absolute path",
    "state-dir, /, below the root",
    "state-dir, s3a://bucket/x, no atomic rename",
    "state-dir, a:b, URISyntaxException"
  })
  void aBadSettingIsNamed(String key, String value, String message) {
    conf.set("crossfade." + key, value);

    assertThatThrownBy(() -> new NodeSettings(conf, Map.of()))
        .isInstanceOf(CrossfadeException.class)
        .hasMessageStartingWith("crossfade." + key)
        .hasMessageContaining(message);
  }
}
