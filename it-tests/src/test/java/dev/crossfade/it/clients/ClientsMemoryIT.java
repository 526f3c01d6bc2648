package dev.crossfade.it.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.NoCluster;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code crossfade clients} in a small heap. */
@NoCluster
class ClientsMemoryIT {
  @TempDir private Path directory;

  @Test
  void memoryGrowsWithTheRowsAloneAndAShortageIsExplained() throws Exception {
    StringBuilder log = new StringBuilder();
    for (int row = 0; row < 150_000; row++) {
      log.append(call("u" + row % 500, "h" + row / 500));
    }
    Files.writeString(directory.resolve("hdfs-audit.log"), log.toString().repeat(2));
    for (int old = 0; old < 500; old++) {
      Path file = directory.resolve("hdfs-audit.log." + old + ".gz");
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
        out.write(call("etl", "10.0.0.3").getBytes(UTF_8));
      }
    }

    Cli enough = withHeap("24m");
    assertThat(enough.err()).isEmpty();
    assertThat(enough.out()).contains("\"calls\" : 300500,").endsWith("} ]\n}\n");
    assertThat(withHeap("14m").err()).startsWith("crossfade: ran out of memory").hasLineCount(1);
  }

  private static String call(String user, String host) {
    return "\tugi=" + user + "\tip=/" + host + "\tcmd=open\tversion=3.x\n";
  }

  private Cli withHeap(String size) throws Exception {
    ProcessBuilder command = Cli.command("clients", "--json", directory.toString());
    command.environment().put("CROSSFADE_OPTS", "-Xmx" + size + " -XX:ActiveProcessorCount=8");
    return Cli.run(command);
  }
}
