package dev.crossfade.selector.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;

/** Makes a file of records: a line of column names, and tab-separated lines, in gzip. */
public final class RecordWriter {
  static final String HEADER =
      Arrays.stream(RecordColumn.values()).map(RecordColumn::toString).collect(joining("\t"));

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final Writer text;

  public RecordWriter() throws IOException {
    text = new OutputStreamWriter(new GZIPOutputStream(bytes), UTF_8);
    text.write(HEADER + "\n");
  }

  public void write(ApplicationRecord record) throws IOException {
    text.write(record + "\n");
  }

  /** Ends the file, and returns it. */
  public byte[] finish() throws IOException {
    text.close();
    return bytes.toByteArray();
  }
}
