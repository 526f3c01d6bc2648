package dev.crossfade.cli.clients;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cli.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClientsCommandTest {
  private static final int LONGEST_LINE = 1 << 20;
  private static final String HIVE = "bob (auth:PROXY) via hive/hs2@EX.COM (auth:KERBEROS)";
  private static final String READY = call("03 09:00:00", "etl (auth:SIMPLE)", "/10.0.0.3", "3.x");
  private static final String LOG =
      call("02 10:00:00", "alice@EX.COM (auth:KERBEROS)", "/10.0.0.1", "2.7.3")
          + call("01 23:59:59", "alice@EX.COM (auth:TOKEN)", "edge/10.0.0.1", "2.7.3")
          + call("01 08:00:00", HIVE, "/fe80:0:0:0:0:0:0:1", "unknown")
          + READY;
  private static final String CSV =
      """
      verdict,version,user,via,host,calls,last_seen
      must move,2.7.3,alice@EX.COM,,10.0.0.1,2,2026-03-02 10:00:00
      unknown,unknown,bob,hive/hs2@EX.COM,fe80:0:0:0:0:0:0:1,1,2026-03-01 08:00:00
      ready,3.x,etl,,10.0.0.3,1,2026-03-03 09:00:00
      """;

  @TempDir Path directory;

  private static String call(String time, String ugi, String ip, String version) {
    return ("2026-03-" + time + ",123 INFO FSNamesystem.audit: allowed=true\tugi=" + ugi)
        + ("\tip=" + ip + "\tcmd=open\tsrc=/my files/ip=1 version=2\tdst=null\tperm=null")
        + ("\tproto=rpc\tversion=" + version + "\n");
  }

  private Path file(String text) throws IOException {
    return file("hdfs-audit.log", text.getBytes(UTF_8));
  }

  private Path file(String name, byte[] content) throws IOException {
    return Files.write(directory.resolve(name), content);
  }

  /** Each text is a member, as after {@code cat a.gz b.gz}. */
  private static byte[] gzip(String... texts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String text : texts) {
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        out.write(text.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void theTableEndsWithTheTotals() throws IOException {
    assertThat(Run.of("clients", "--by", "version,user", file(LOG)))
        .isEqualTo(
            new Run(
                1,
                """
                VERDICT    VERSION  USER          VIA              CALLS  LAST SEEN
                must move  2.7.3    alice@EX.COM                       2  2026-03-02 10:00:00
                unknown    unknown  bob           hive/hs2@EX.COM      1  2026-03-01 08:00:00
                ready      3.x      etl                                1  2026-03-03 09:00:00

                VERDICT    VERSION  CALLS  LAST SEEN
                must move  2.7.3        2  2026-03-02 10:00:00
                unknown    unknown      1  2026-03-01 08:00:00
                ready      3.x          1  2026-03-03 09:00:00

                Calls: 4. Unreadable lines: 0.
                """,
                ""));
  }

  @Test
  void aUserHasOneVerdictUnderAllItsNames() throws IOException {
    Path log =
        file(
            LOG
                + call(
                    "02 11:00:00",
                    "alice (auth:PROXY) via oozie/o1@EX.COM (auth:TOKEN)",
                    "/a",
                    "2.10.2")
                + call("04 00:00:00", "alice@EX.COM (auth:TOKEN)", "/10.0.0.1", "3.3.6")
                + call("04 00:00:00", "alice/edge@EX.COM (auth:KERBEROS)", "/b", "unknown"));

    assertThat(Run.of("clients", log).out())
        .startsWith(
            """
            VERDICT    VERSION       USER   VIA    CALLS  LAST SEEN            OTHER CALLS
            must move  2.10.2 2.7.3  alice  oozie      3  2026-03-02 11:00:00            2
            unknown    unknown       bob    hive       1  2026-03-01 08:00:00            0
            ready      3.x           etl               1  2026-03-03 09:00:00            0
            """)
        .endsWith("Users: 1 must move, 1 unknown, 1 ready.\nCalls: 7. Unreadable lines: 0.\n");
    assertThat(Run.of("clients", "--csv", "--user=alice", "--by=host", log).out())
        .isEqualTo(
            """
            verdict,version,host,calls,last_seen,other_calls
            must move,2.7.3,10.0.0.1,2,2026-03-02 10:00:00,1
            must move,2.10.2,a,1,2026-03-02 11:00:00,0
            unknown,unknown,b,1,2026-03-04 00:00:00,0
            """);
    assertThat(Run.of("clients", "--user=etl", log).exitCode()).isZero();
    assertRefused("the logs have no call of 'alcie'", "--user=alcie", log);
  }

  @Test
  void theTableOfALargeClusterIsShortAndBeginsWithWhoMustMove() throws IOException {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 2_000; i++) {
      String version = i == 1_999 ? "2.7.3" : "3.3.6";
      text.append(call("01 00:00:00", "u" + i % 200 + " (auth:TOKEN)", "/h" + i / 200, version));
    }
    Path log = file(text.toString());

    assertThat(Run.of("clients", log).out())
        .hasLineCount(60)
        .contains("OTHER CALLS\nmust move  2.7.3    u199", "the first 50 of 200 rows")
        .contains("Users: 1 must move, 199 ready.");
    assertThat(Run.of("clients", "--limit=0", log).out()).hasLineCount(208);
    assertThat(Run.of("clients", "--csv", log).out()).hasLineCount(2_001);
  }

  @Test
  void sinceTakesATimeAgo() throws IOException {
    LocalDate today = LocalDate.now(ZoneId.systemDefault());
    Path log =
        file(
            READY.replace("2026-03-03", today.toString())
                + READY.replace("2026-03-03", "" + today.minusDays(9)).replace("3.x", "2.7.3"));

    assertThat(Run.of("clients", "--since=7d", log).exitCode()).isZero();
    assertThat(Run.of("clients", "--since=11d", log).out()).contains("must move");
  }

  static Stream<String> theSameLog() {
    return Stream.of(
        LOG,
        LOG.strip(),
        LOG.replace('\n', '\r'),
        "\uFEFF" + LOG.replace("\n", " \r\n\r\n"),
        "\0".repeat(100_000) + LOG,
        LOG.replace("2026-03-", "hdfs-audit.log.1:2026-03-"),
        LOG.replaceAll("2026-03-(..) (.{8}),123", "26/03/$1 $2"),
        LOG.replaceAll("(2026-03-..) (.{8}),123 INFO ", "$1T$2.123Z\tINFO\t"),
        LOG.replace("proto=rpc", "trackingId=null\tproto=rpc\tcallerContext=SPARK_1"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void theSameLog(String text) throws IOException {
    assertThat(Run.of("clients", "--csv", file(text)))
        .isEqualTo(new Run(1, CSV, "Calls: 4. Unreadable lines: 0.\n"));
  }

  @Test
  void aDirectoryGivesItsRotatedLogsOnce() throws IOException {
    String[] lines = LOG.split("(?<=\n)");
    Path current = file(lines[0]);
    file("hdfs-audit.log.1", lines[1].getBytes(UTF_8));
    file("hdfs-audit.log.2.gz", gzip(lines[2], lines[3]));
    file("hdfs-audit.log.3", new byte[0]);
    file("namenode.log", LOG.getBytes(UTF_8));
    file("SecurityAuth-hdfs.audit", "Auth successful".getBytes(UTF_8));

    assertThat(Run.of("clients", "--csv", directory, current))
        .isEqualTo(
            new Run(
                1,
                CSV,
                """
                Calls: 4. Unreadable lines: 0.
                Skipped, as they are not files named like an audit log: \
                %1$s/SecurityAuth-hdfs.audit, %1$s/namenode.log.
                """
                    .formatted(directory)));
  }

  @Test
  void subdirectoriesAndLinksAreReadOnce(@TempDir Path elsewhere) throws IOException {
    String[] lines = LOG.split("(?<=\n)");
    Path current = file(READY);
    Path deep = Files.createDirectories(directory.resolve("nn2/2026/03"));
    Files.write(deep.resolve("HDFS-AUDIT.log.gz"), gzip(lines[0], lines[1]));
    Files.writeString(elsewhere.resolve("hdfs-audit.log"), lines[2]);
    Files.createSymbolicLink(directory.resolve("nn3"), elsewhere);
    Files.createSymbolicLink(elsewhere.resolve("loop"), directory);
    Files.createSymbolicLink(deep.resolve("latest"), current);
    Files.createLink(deep.resolve("same-audit.log"), current);

    assertThat(Run.of("clients", "--csv", directory, deep))
        .isEqualTo(new Run(1, CSV, "Calls: 4. Unreadable lines: 0.\n"));
  }

  @Test
  void aBrokenLinkMayHideLogs() throws IOException {
    file(READY);
    Path link = Files.createSymbolicLink(directory.resolve("nn2"), directory.resolve("unmounted"));
    assertRefused("nn2' is a broken link", directory);
    Files.createSymbolicLink(directory.resolve("unmounted"), link);
    assertRefused("nn2' is a broken link", directory);
  }

  @Test
  void aFileWithNoAuditLineIsNamed() throws IOException {
    file(READY);
    Path other = file("rm-audit.log", "USER=alice\tOPERATION=Submit".getBytes(UTF_8));

    assertThat(Run.of("clients", directory).out())
        .endsWith("Files in which no line is a NameNode's audit line: " + other + ".\n");
  }

  @Test
  void linesThatAreCutTooLongOrForeignAreCounted() throws IOException {
    StringBuilder log = new StringBuilder(READY + "\tat a.Trace\n");
    int cuts = READY.indexOf("\tperm=");
    IntStream.rangeClosed(1, cuts).forEach(length -> log.append(READY, 0, length).append('\n'));
    log.append("x".repeat(3 * LONGEST_LINE)).append(READY).append(READY);

    JsonNode json = new ObjectMapper().readTree(Run.of("clients", "--json", file("" + log)).out());

    assertThat(json.get("unreadableLines").asInt()).isEqualTo(cuts + 2);
    assertThat(json.get("rows").toString())
        .isEqualTo(
            """
            [{"verdict":"ready","version":"3.x","user":"etl","via":null,"host":"10.0.0.3",\
            "calls":2,"lastSeen":"2026-03-03 09:00:00"}]\
            """);
  }

  @Test
  void aStockNameNodesCallsAreUnknownWhateverTheirPathsSay() throws IOException {
    String stock = READY.replace("\tversion=3.x", "").replace(" version=2", "\tversion=3.3.6");

    Run run = Run.of("clients", "--by", "version", file(stock));

    assertThat(run.exitCode()).isOne();
    assertThat(run.out()).contains("unknown  unknown      1", "ran without the agent: 1.");
  }

  @Test
  void itPassesOnceHadoop2IsGone() throws IOException {
    assertThat(Run.of("clients", "--allow-unknown", file(LOG)).exitCode()).isOne();
    assertThat(Run.of("clients", "--since", "2026-03-02 10:00", file(LOG)).exitCode()).isOne();
    assertThat(Run.of("clients", "--since", "2026-03-03", file(LOG)).exitCode()).isZero();
    Path moved = file(LOG.replace("2.7.3", "3.3.3.1.0.3"));
    assertThat(Run.of("clients", moved).exitCode()).isOne();
    assertThat(Run.of("clients", "--allow-unknown", moved).exitCode()).isZero();
  }

  @Test
  void namesStayText() throws IOException {
    Path log = file(call("01 00:00:00", "=1+1,\"é\"\033 (auth:SIMPLE)", "/10.0.0.1", "3.3.6"));

    assertThat(Run.of("clients", "--csv", log).out()).contains(",\"'=1+1,\"\"é\"\"\\u001b\",");
    assertThat(Run.of("clients", log).out()).contains("=1+1,\"é\"\\u001b");
  }

  @Test
  void manyChunksAddUpToAPlainCount() throws IOException {
    Random random = new Random(1);
    Map<String, Integer> calls = new TreeMap<>();
    Map<String, String> latest = new TreeMap<>();
    StringBuilder log = new StringBuilder();
    while (log.length() < 6 * LONGEST_LINE) {
      String user = "u".repeat(1 + random.nextInt(20)) + random.nextInt(30);
      String host = "10.0.0." + random.nextInt(12);
      String time = "1" + random.nextInt(10) + " 00:00:0" + random.nextInt(10);
      log.append(call(time, user + " (auth:SIMPLE)", "/" + host, "3.3.6"));
      String row = "ready,3.3.6," + user + ",," + host + ",";
      calls.merge(row, 2, Integer::sum);
      latest.merge(row, time, (one, other) -> one.compareTo(other) > 0 ? one : other);
    }

    Run run = Run.of("clients", "--csv", file("" + log), file("copy.gz", gzip("" + log)));

    assertThat(run.out().lines().skip(1).sorted().toList())
        .isEqualTo(
            calls.keySet().stream()
                .map(row -> row + calls.get(row) + ",2026-03-" + latest.get(row))
                .toList());
  }

  @Test
  void whatGivesNoWholeAnswerIsAnError() throws IOException {
    assertRefused("does not exist", directory.resolve("missing"));
    assertRefused("has no file with 'audit' in its name", directory);
    assertRefused("found no line of a NameNode's audit log", file(""));
    assertRefused("and 1 other lines", file("STARTUP_MSG\n"));
    assertRefused("the logs end before 2026-04-01", "--since=2026-04-01", file(LOG));
    assertRefused("cut.gz': Unexpected end", file("cut.gz", Arrays.copyOf(gzip(LOG), 99)));
    assertRefused("neither UTF-8 nor gzip", file("a.bz2", "BZh91AY".getBytes(UTF_8)));
    assertRefused("neither UTF-8 nor gzip", file("wide", LOG.getBytes(UTF_16)));
  }

  private static void assertRefused(String message, Object... arguments) {
    Run run = Run.of(Stream.concat(Stream.of("clients"), Stream.of(arguments)).toArray());
    assertThat(run.exitCode()).isOne();
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).startsWith("crossfade: ").contains(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--since=03/04/2026", "--by=queue", "--limit=-1", "--csv"})
  void wrongUsage(String option) throws IOException {
    assertThat(Run.of("clients", "--json", option, file(LOG)).exitCode()).isEqualTo(2);
  }
}
