package dev.crossfade.it.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Turns;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times {@code crossfade clients} against awk. */
class ClientsCommandBenchmark {
  private static final int ROUNDS = 3;
  private static final List<String> VERSIONS = List.of("2.7.3", "2.10.2", "3.3.6", "unknown");

  /**
   * As little as gives the answer. It trusts the order of the lines, checks none of them, and
   * leaves the fields as they are.
   */
  private static final String ONE_LINER =
      "{k = $NF FS $2 FS $3; n[k]++; t[k] = $1}"
          + " END {for (k in n) print k FS n[k] FS substr(t[k], 1, 19)}";

  @Test
  void run(@TempDir Path directory) throws Exception {
    Figures figures = new Figures("clients");
    for (long mebibytes : List.of(2L, 200L, 2_000L)) {
      String log = write(directory.resolve("hdfs-audit.log"), mebibytes << 20).toString();
      Path theirs = directory.resolve("awk");
      Path ours = directory.resolve("crossfade");
      Map<String, ProcessBuilder> commands = new LinkedHashMap<>();
      commands.put(
          "awk",
          new ProcessBuilder("env", "LC_ALL=C", quickestAwk(), "-F\t", ONE_LINER, log)
              .redirectOutput(theirs.toFile()));
      commands.put("crossfade", Cli.command("clients", "--csv", log).redirectOutput(ours.toFile()));

      figures.add(
          new Turns("ms for " + mebibytes + " MiB, beside " + quickestAwk())
              .take(commands, 0, ROUNDS, way -> Turns.millisOf(() -> way.start().waitFor())));

      assertThat(
              Files.readAllLines(ours).stream()
                  .skip(1)
                  .map(row -> row.substring(row.indexOf(',') + 1).replace(",,", ","))
                  .sorted())
          .isNotEmpty()
          .isEqualTo(rowsOfAwk(theirs));
    }
  }

  private static String quickestAwk() throws Exception {
    return Cli.run(new ProcessBuilder("sh", "-c", "command -v mawk")).exitCode() == 0
        ? "mawk"
        : "awk";
  }

  private static List<String> rowsOfAwk(Path answer) throws IOException {
    return Files.readAllLines(answer).stream()
        .map(row -> row.replaceAll("version=|ugi=|ip=/| \\(auth:\\w+\\)", ""))
        .map(row -> row.replaceAll("\t| via ", ","))
        .sorted()
        .toList();
  }

  /** 200 users, each with one version, on 100 of 2,000 hosts. Every fourth comes through Hive. */
  private static Path write(Path log, long bytes) throws IOException {
    Random random = new Random(1);
    DateTimeFormatter layout = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
    LocalDateTime time = LocalDateTime.of(2026, 3, 1, 0, 0);
    byte[][] calls = new byte[200_000][];
    Arrays.setAll(calls, i -> call(random).getBytes(UTF_8));
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(log), 1 << 20)) {
      for (long written = 0; written < bytes; time = time.plusSeconds(1)) {
        byte[] stamp = (layout.format(time) + ",000").getBytes(UTF_8);
        for (int line = 0; line < 2_700; line++) {
          byte[] call = calls[random.nextInt(calls.length)];
          out.write(stamp);
          out.write(call);
          written += stamp.length + call.length;
        }
      }
    }
    return log;
  }

  private static String call(Random random) {
    int user = random.nextInt(200);
    int host = user * 9 + random.nextInt(100);
    return " INFO FSNamesystem.audit: allowed=true\tugi=user"
        + user
        + (user % 4 == 0
            ? " (auth:PROXY) via hive/hs2.example.com@EXAMPLE.COM (auth:KERBEROS)"
            : "@EXAMPLE.COM (auth:TOKEN)")
        + ("\tip=/10.1." + host / 250 + "." + host % 250)
        + ("\tcmd=getfileinfo\tsrc=/warehouse/sales db/day=" + random.nextInt(365))
        + ("/part-" + random.nextInt(100_000) + "\tdst=null\tperm=null\tproto=rpc")
        + ("\tversion=" + VERSIONS.get(user / 50) + "\n");
  }
}
