package dev.crossfade.yarn.pin;

import dev.crossfade.selector.Printable;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks through the names in an archive of any kind that YARN unpacks. */
final class ArchiveEntryNames {
  /** Several times a Hadoop or Spark release. An archive may inflate without end. */
  private static final long MAX_BYTES = 4L << 30;

  private static final Logger LOG = LoggerFactory.getLogger(ArchiveEntryNames.class);

  private ArchiveEntryNames() {}

  /** Returns the names that the filter accepts, without any leading {@code ./}. */
  static List<String> matching(String fileName, InputStream in, Predicate<String> filter)
      throws IOException {
    String kind = fileName.toLowerCase(Locale.ROOT);
    InputStream bytes = new BufferedInputStream(in, 1 << 16);
    if (kind.endsWith(".zip") || kind.endsWith(".jar")) {
      return matching(new ZipArchiveInputStream(bytes), filter);
    }
    if (kind.endsWith(".tar.gz") || kind.endsWith(".tgz")) {
      bytes = new GZIPInputStream(bytes, 1 << 16);
    } else if (!kind.endsWith(".tar")) {
      return Collections.emptyList();
    }
    return matching(new TarArchiveInputStream(new BoundedInputStream(bytes, MAX_BYTES)), filter);
  }

  private static List<String> matching(ArchiveInputStream archive, Predicate<String> filter)
      throws IOException {
    List<String> names = new ArrayList<>();
    try (ArchiveInputStream entries = archive) {
      ArchiveEntry entry;
      while (entries.getBytesRead() < MAX_BYTES && (entry = entries.getNextEntry()) != null) {
        String name = entry.getName().replaceFirst("^(\\./)+", "");
        if (filter.test(name)) {
          names.add(name);
        }
      }
    } catch (ZipException e) {
      // YARN has unpacked it, so the job can run. Some valid zips just cannot be read as a stream.
      LOG.warn(
          "Cannot read a job's archive to its end, so Hadoop jars in the rest of it are not"
              + " detected: {}",
          Printable.line(e.toString()));
    }
    return names;
  }
}
