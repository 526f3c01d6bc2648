package dev.crossfade.selector.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** The stored form of records. */
class RecordFileTest {
  private static final String V1_HEADER =
      "application user_name queue name type tags client runtime hadoop basis reason"
          + " policy_revision result cause_class cause_message finished_ms duration_ms mb_seconds"
          + " vcore_seconds job workflow parent";
  private static final String V1_LINE =
      "application_1_0002 ann etl report MAPREDUCE a,b 2 hadoop3 3.3.6 policy why 7 FAILED"
          + " java.lang.NoSuchMethodError gone 1700000000000 5 6 7 ff ab application_1_0001";

  @Test
  void versionOneOpens() throws IOException {
    ApplicationRecord record = read(gzip(V1_HEADER + "\n" + V1_LINE + "\n")).get(0);

    assertThat(record.toString()).isEqualTo(V1_LINE.replace(' ', '\t'));
    assertThat(record.result()).isEqualTo(Result.FAILED);
    assertThat(record.cause().orElseThrow().suggestsRuntime()).isTrue();
    assertThat(List.of(record.job(), record.workflow())).containsExactly(0xffL, 0xabL);
  }

  @Test
  void columnsThatALaterReleaseAddsAreIgnored() throws IOException {
    assertThat(read(gzip(V1_HEADER + " more\n" + V1_LINE + " text\n")).get(0).toString())
        .isEqualTo(V1_LINE.replace(' ', '\t'));
  }

  @Test
  void aJobCannotForgeALineOrAColumn() throws IOException {
    String name = "é\tx\n" + V1_LINE.replace(' ', '\t') + "\r\u2028" + "\u0000".repeat(100_000);
    RecordWriter file = new RecordWriter();
    for (int i = 0; i < 300; i++) {
      file.write(
          ApplicationRecord.builder()
              .set(RecordColumn.NAME, name)
              .set(RecordColumn.RUNTIME, "hadoop2")
              .build());
    }

    assertThat(read(file.finish()))
        .hasSize(300)
        .allMatch(record -> record.runtime().equals("hadoop2"))
        .allMatch(record -> record.get(RecordColumn.NAME).startsWith("é\\u0009x\\napplication"));
  }

  @Test
  void aFileThatIsCutShortIsRefused() throws IOException {
    byte[] file = gzip(V1_HEADER + "\n" + V1_LINE + "\n");

    assertThatIOException().isThrownBy(() -> read(Arrays.copyOf(file, file.length - 9)));
  }

  private static byte[] gzip(String text) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(text.replace(' ', '\t').getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private static List<ApplicationRecord> read(byte[] file) throws IOException {
    List<ApplicationRecord> records = new ArrayList<>();
    try (RecordReader reader = new RecordReader(new ByteArrayInputStream(file))) {
      while (reader.next()) {
        records.add(reader.record());
      }
    }
    return records;
  }
}
