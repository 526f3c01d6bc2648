package dev.crossfade.compare;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.crossfade.selector.Streams;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.util.LineReader;

/** Streams the records of one file: a SequenceFile's pairs, or else its lines. */
final class RecordFile {
  private static final int MAX_LINE_BYTES = 64 << 20;
  private static final int BUFFER_BYTES = 64 << 10;

  /** A line that begins with SEQ goes on with a tab, at the least. */
  private static final int LAST_SEQUENCE_VERSION = 6;

  private final FileSystem files;
  private final Path path;
  private final String set;
  private final Configuration conf;

  RecordFile(FileSystem files, Path path, String set, Configuration conf) {
    this.files = files;
    this.path = path;
    this.set = set;
    this.conf = conf;
  }

  /**
   * Returns false for another binary format, whose "lines" tell only whether its bytes are the
   * same.
   */
  boolean read(Sink sink) throws IOException {
    CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(path);
    try (InputStream raw = files.open(path);
        InputStream in =
            new BufferedInputStream(
                codec == null ? raw : codec.createInputStream(raw), BUFFER_BYTES)) {
      in.mark(BUFFER_BYTES);
      String head = new String(Streams.readUpTo(in, 8192), ISO_8859_1);
      in.reset();
      if (codec == null
          && head.length() > 3
          && head.startsWith("SEQ")
          && head.charAt(3) <= LAST_SEQUENCE_VERSION) {
        readPairs(sink);
        return true;
      }
      readLines(in, sink);
      return head.indexOf('\0') < 0;
    }
  }

  /** Only a line feed ends a line, so that a carriage return is a difference. */
  private void readLines(InputStream in, Sink sink) throws IOException {
    LineReader lines = new LineReader(in, BUFFER_BYTES, new byte[] {'\n'});
    Text line = new Text();
    while (lines.readLine(line, MAX_LINE_BYTES, MAX_LINE_BYTES) > 0) {
      if (line.getLength() >= MAX_LINE_BYTES) {
        throw new IOException(path + " has a line longer than the limit of 64 MiB");
      }
      sink.accept(set, line.getBytes(), line.getLength());
    }
  }

  private void readPairs(Sink sink) throws IOException {
    try (SequenceFile.Reader pairs = new RawReader(conf, path)) {
      DataOutputBuffer record = new DataOutputBuffer();
      SequenceFile.ValueBytes value = pairs.createValueBytes();
      while (pairs.nextRaw(record, value) >= 0) {
        int keyLength = record.getLength();
        value.writeUncompressedBytes(record);
        // Or "ab" with "c" would equal "a" with "bc".
        record.writeInt(keyLength);
        sink.accept(set, record.getData(), record.getLength());
        record.reset();
      }
    }
  }

  /** Takes a record. The array is reused. */
  interface Sink {
    void accept(String set, byte[] bytes, int length);
  }

  /** Needs none of the job's classes, as it never decodes a key or a value. */
  private static final class RawReader extends SequenceFile.Reader {
    RawReader(Configuration conf, Path path) throws IOException {
      super(conf, SequenceFile.Reader.file(path));
    }

    @Override
    public synchronized Class<?> getKeyClass() {
      return BytesWritable.class;
    }

    @Override
    public synchronized Class<?> getValueClass() {
      return BytesWritable.class;
    }
  }
}
