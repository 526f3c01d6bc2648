package dev.crossfade.it.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Cli;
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
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times {@code crossfade clients} on a log of 2 GB against each awk that is installed. */
class ClientsCommandBenchmark {
  private static final long BYTES = 2L << 30;
  private static final int ROUNDS = 2;
  private static final List<String> VERSIONS = List.of("2.7.3", "2.10.2", "3.3.6", "unknown");

  /**
   * As little as gives the answer. It trusts the order of the lines, checks none of them, and
   * leaves the fields as they are.
   */
  private static final String ONE_LINER =
      "{k = $NF FS $2 FS $3; n[k]++; t[k] = $1}"
          + " END {for (k in n) print k FS n[k] FS substr(t[k], 1, 19)}";

  @Test
  void run(@TempDir Path folder) throws Exception {
    String log = write(folder.resolve("hdfs-audit.log")).toString();
    Map<String, ProcessBuilder> commands = new LinkedHashMap<>();
    commands.put("crossfade", Cli.command("clients", "--csv", log));
    for (String awk : List.of("mawk", "gawk")) {
      if (Cli.run(new ProcessBuilder("sh", "-c", "command -v " + awk)).exitCode() == 0) {
        commands.put(awk, new ProcessBuilder("env", "LC_ALL=C", awk, "-F\t", ONE_LINER, log));
      }
    }
    Map<String, Double> best = new LinkedHashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (var command : commands.entrySet()) {
        long start = System.nanoTime();
        Path answer = folder.resolve(command.getKey());
        command.getValue().redirectOutput(answer.toFile()).start().waitFor();
        best.merge(command.getKey(), (System.nanoTime() - start) / 1e9, Math::min);
      }
      // Only the quicker awk needs more rounds.
      if (commands.keySet().containsAll(List.of("mawk", "gawk"))) {
        commands.remove(best.get("mawk") < best.get("gawk") ? "gawk" : "mawk");
      }
    }

    List<String> ours =
        Files.readAllLines(folder.resolve("crossfade")).stream()
            .skip(1)
            .map(row -> row.substring(row.indexOf(',') + 1).replace(",,", ","))
            .sorted()
            .toList();
    StringBuilder report = new StringBuilder(ours.size() + " rows\n");
    for (var time : best.entrySet()) {
      if (!time.getKey().equals("crossfade")) {
        assertThat(rowsOfAwk(folder.resolve(time.getKey()))).isEqualTo(ours);
      }
      double ratio = time.getValue() / best.get("crossfade");
      report.append(
          String.format(
              Locale.ROOT, "%-10s %6.2f s %5.1fx%n", time.getKey(), time.getValue(), ratio));
    }
    Files.writeString(Path.of("target/clients-benchmark.txt"), report);
    System.out.print(report);
  }

  private static List<String> rowsOfAwk(Path answer) throws IOException {
    return Files.readAllLines(answer).stream()
        .map(row -> row.replaceAll("version=|ugi=|ip=/| \\(auth:\\w+\\)", ""))
        .map(row -> row.replaceAll("\t| via ", ","))
        .sorted()
        .toList();
  }

  /** 200 users, each with one version, on 100 of 2,000 hosts. Every fourth comes through Hive. */
  private static Path write(Path log) throws IOException {
    Random random = new Random(1);
    DateTimeFormatter layout = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
    LocalDateTime time = LocalDateTime.of(2026, 3, 1, 0, 0);
    byte[][] calls = new byte[200_000][];
    Arrays.setAll(calls, i -> call(random).getBytes(UTF_8));
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(log), 1 << 20)) {
      for (long written = 0; written < BYTES; time = time.plusSeconds(1)) {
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
