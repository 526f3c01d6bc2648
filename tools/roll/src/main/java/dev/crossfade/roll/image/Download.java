package dev.crossfade.roll.image;

import dev.crossfade.cluster.web.Endpoint;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;

/** Fetches an image or a segment from the servlet of a NameNode or a JournalNode. */
final class Download {
  private final WorkDirectory work;
  private final Path into;

  Download(WorkDirectory work, Path into) {
    this.work = work;
    this.into = into;
  }

  /** Hadoop checks the image against the checksum as it loads. */
  StorageFile image(Endpoint nameNode, long txId) throws IOException {
    StorageFile image = new StorageFile(0, txId);
    URLConnection answer =
        fetch(nameNode, "/imagetransfer?getimage=1&txid=" + txId, into.resolve(image.imageName()));
    String checksum = answer.getHeaderField("X-MD5-Digest");
    if (checksum == null) {
      throw new IOException(nameNode + " has no .md5 file for " + image.imageName());
    }
    StorageCopy.writeMd5(checksum, image, into);
    return image;
  }

  /** The segment must be finalized, and hold this transaction. */
  StorageFile segment(Endpoint server, String query, long txId) throws IOException {
    Path file = into.resolve("download");
    String name = String.valueOf(fetch(server, query, file).getHeaderField("X-Image-Edits-Name"));
    StorageFile segment =
        StorageFile.segment(name)
            .filter(it -> it.lastTxId != StorageFile.OPEN && it.holds(txId))
            .orElseThrow(() -> new IOException(server + " has not finalized that segment"));
    Files.move(file, into.resolve(segment.segmentName()));
    return segment;
  }

  private URLConnection fetch(Endpoint server, String query, Path file) throws IOException {
    URLConnection answer;
    try {
      answer = server.request(query);
    } catch (IOException e) {
      throw new IOException(server + ": " + e.getMessage(), e);
    }
    try (InputStream in = answer.getInputStream()) {
      long bytes = work.write(in, file);
      if (bytes != answer.getContentLengthLong()) {
        throw new IOException(
            server + " sent " + bytes + " of " + answer.getContentLengthLong() + " bytes");
      }
    }
    return answer;
  }
}
