package dev.crossfade.selector.journal;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.guard.Guard;
import dev.crossfade.selector.record.ApplicationRecord;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** All that a recorder remembers of the records so far. */
final class Checkpoint {
  private static final int FORMAT = 1;

  final RecordedApplications recorded;
  final Guard guard;

  Checkpoint() {
    this(new RecordedApplications(), new Guard());
  }

  private Checkpoint(RecordedApplications recorded, Guard guard) {
    this.recorded = recorded;
    this.guard = guard;
  }

  void add(ApplicationRecord record) {
    recorded.add(record);
    guard.learn(record);
  }

  byte[] encode() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(bytes)))) {
      out.writeInt(FORMAT);
      recorded.writeTo(out);
      guard.writeTo(out);
    }
    return bytes.toByteArray();
  }

  static Checkpoint read(InputStream file) throws IOException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(new GZIPInputStream(file)))) {
      int format = in.readInt();
      if (format != FORMAT) {
        throw new CrossfadeException(
            "this release of Crossfade reads checkpoints in format " + FORMAT + ", not " + format);
      }
      return new Checkpoint(RecordedApplications.readFrom(in), Guard.readFrom(in));
    }
  }
}
