package dev.crossfade.compare;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputComparisonTest {
  private final Configuration conf = new Configuration();
  @TempDir Path directory;

  private Path write(String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream out =
        name.endsWith(".gz")
            ? new GZIPOutputStream(Files.newOutputStream(file))
            : Files.newOutputStream(file)) {
      out.write(text.getBytes(UTF_8));
    }
    return file;
  }

  private org.apache.hadoop.fs.Path path(String name) {
    return new org.apache.hadoop.fs.Path(directory.resolve(name).toUri());
  }

  private OutputComparison compare() throws IOException {
    return new OutputComparison("out", new Output(path("a"), conf), new Output(path("b"), conf));
  }

  @Test
  void orderSplitsCompressionAndMarkersDoNotCount() throws IOException {
    write("a/part-r-00000", "SEQ\t1\nx\nx\n\ny");
    write("a/_SUCCESS", "job 1");
    write("b/part-m-00000.gz", "y\nx\n");
    write("b/part-m-00001", "\nx\nSEQ\t1\n");
    assertThat(compare().isSame()).isTrue();
    assertThat(compare().leaderRecords).isEqualTo(5);
  }

  @Test
  void copiesLineEndsPartitionsAndNamedOutputsCount() throws IOException {
    write("a/part-00000", "twice\ntwice\nonce\nend\nerror\n");
    write("b/part-00000", "twice\nonce\nonce\nend\r\n");
    write("b/bad-r-00000", "error\n");
    write("a/day=1/000000_0", "row\n");
    write("b/day=2/000000_0", "row\n");
    OutputComparison result = compare();
    assertThat(result.onlyInLeader)
        .containsExactlyInAnyOrder("part: twice", "part: end", "part: error", "day=1/: row");
    assertThat(result.onlyInShadow)
        .containsExactlyInAnyOrder("part: once", "part: end\r", "bad: error", "day=2/: row");
  }

  @Test
  void oneRecordAmongManyIsFound() throws IOException {
    String lines = IntStream.range(0, 300_000).mapToObj(i -> i + "\n").collect(joining());
    write("a/part-00000", lines);
    write("b/part-00000", lines.replace("\n123456\n", "\n123456.0\n"));
    OutputComparison result = compare();
    assertThat(result.onlyInLeader).containsExactly("part: 123456");
    assertThat(result.onlyInShadow).containsExactly("part: 123456.0");
  }

  @Test
  void sequenceFilesAreComparedByPairWithoutTheirClasses() throws IOException {
    for (CompressionType compression : CompressionType.values()) {
      writePairs("a/part-00000", CompressionType.NONE, "k", "1", "l", "2");
      writePairs("b/part-00000", compression, "l", "2", "k", "1");
      assertThat(compare().isSame()).as("%s", compression).isTrue();
      writePairs("b/part-00000", compression, "l", "1", "k", "2");
      assertThat(compare().onlyInShadow).as("%s", compression).hasSize(2);
    }
  }

  /** The header then names a class that does not exist. */
  private void writePairs(String name, CompressionType compression, String... words)
      throws IOException {
    try (Writer out =
        SequenceFile.createWriter(
            conf,
            Writer.file(path(name)),
            Writer.keyClass(Text.class),
            Writer.valueClass(Text.class),
            Writer.compression(compression))) {
      for (int i = 0; i < words.length; i += 2) {
        out.append(new Text(words[i]), new Text(words[i + 1]));
      }
    }
    Path file = directory.resolve(name);
    Files.writeString(
        file, Files.readString(file, ISO_8859_1).replace("io.Text", "io.Gone"), ISO_8859_1);
    Files.delete(file.resolveSibling(".part-00000.crc"));
  }

  @Test
  void otherBinaryFormatsAreComparedOnlyByTheirBytes() throws IOException {
    write("a/part-00000.parquet", "PAR1\0writer 1");
    write("b/part-00000.parquet", "PAR1\0writer 2");
    assertThat(compare().isSame()).isFalse();
    assertThat(compare().byRecord).isFalse();
  }

  @Test
  void aChangeToAnOutputIsNoticed() throws IOException {
    Path file = write("a/part-00000", "x\n");
    Output output = new Output(path("a"), conf);
    assertThat(output.hasChanged()).isFalse();
    Files.delete(file);
    assertThat(output.hasChanged()).isTrue();
  }
}
