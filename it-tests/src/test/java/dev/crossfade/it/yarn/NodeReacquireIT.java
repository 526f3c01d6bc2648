package dev.crossfade.it.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.programs.InterruptedCheck;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A 2.7 NodeManager records a recovered container as lost on an IOException, and leaves it for the
 * next start on an InterruptedException. In a daemon the record races with the shutdown, so this
 * asks the executor alone.
 */
@NoCluster
class NodeReacquireIT {
  @TempDir Path directory;

  @Test
  void anInterruptDuringACheckIsNotTakenForAFailure() throws Exception {
    // A check takes milliseconds, unless its command is slow.
    Path kill =
        Files.writeString(directory.resolve("kill"), "#!/bin/bash\nexec sleep 60 >&- 2>&-\n");
    assertThat(kill.toFile().setExecutable(true)).isTrue();
    assertThat(kill).isExecutable();

    assertThat(thrown(List.of())).isEqualTo("IOException");
    assertThat(thrown(List.of(Hadoops.AGENT))).isEqualTo("InterruptedException");
  }

  private String thrown(List<String> options) throws Exception {
    Path pid = Files.writeString(directory.resolve("pid"), "99999999\n");
    ProcessBuilder command =
        Java.command(
            Java.jarsOf(Hadoops.OLD.home()), options, InterruptedCheck.class.getName(), pid);
    command.environment().merge("PATH", directory.toString(), (rest, first) -> first + ":" + rest);
    return Cli.run(command).succeed();
  }
}
