package dev.crossfade.yarn.cds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClassDataSharingTest {
  @Test
  void theJvmVerifiesTheArchiveOnlyWhenAsked() throws IOException {
    assertThat(argumentsWith("/a b.jsa", true))
        .contains("-XX:SharedArchiveFile=/a b.jsa", "-XX:+VerifySharedSpaces");
    assertThat(argumentsWith("/a b.jsa", false))
        .contains("-XX:SharedArchiveFile=/a b.jsa")
        .doesNotContain("-XX:+VerifySharedSpaces");
  }

  @Test
  void noOptionRemainsWhenTheScriptDropsTheArchive() throws IOException {
    assertThat(argumentsWith("", true)).containsExactly("Main");
  }

  /** Passes the options through two shells, as Hadoop's launch script does. */
  private static List<String> argumentsWith(String archive, boolean verify) throws IOException {
    String command = "printf '%s\\n' " + ClassDataSharing.jvmOptions(verify) + " Main";
    ProcessBuilder script = new ProcessBuilder("bash", "-c", "exec bash -c \"" + command + "\"");
    script.environment().put("CROSSFADE_ARCHIVE", archive);
    return new String(script.start().getInputStream().readAllBytes(), UTF_8).lines().toList();
  }
}
