package dev.crossfade.patch.common.storage;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import org.apache.hadoop.hdfs.server.common.Storage.StorageDirectory;
import org.apache.hadoop.hdfs.server.namenode.NNStorage;
import org.apache.hadoop.hdfs.server.namenode.NNStorage.NameNodeDirType;
import org.apache.hadoop.hdfs.util.AtomicFileOutputStream;
import org.slf4j.LoggerFactory;

/** HDFS's markers. They lie beside {@code current}, which Hadoop replaces when it converts. */
public final class MarkerFiles {
  /** Says which line the storage is kept for. */
  public static final String KEPT = "crossfade-kept";

  /** Says that a NameNode's repair has begun, and has not ended. */
  public static final String REPAIR = "crossfade-repair";

  /** What a NameNode's markers name, as its layout is the same on all of Hadoop 2's lines. */
  public static final String HADOOP_2 = "2";

  private MarkerFiles() {}

  /** Whether any of a NameNode's image directories has the marker. */
  public static boolean has(NNStorage storage, String name) throws IOException {
    for (StorageDirectory directory : storage.dirIterable(NameNodeDirType.IMAGE)) {
      if (!read(fileOf(storage, directory, name)).equals(StorageMarker.NONE)) {
        return true;
      }
    }
    return false;
  }

  public static void set(NNStorage storage, String name, boolean present) {
    for (StorageDirectory directory : storage.dirIterable(NameNodeDirType.IMAGE)) {
      write(fileOf(storage, directory, name), present ? HADOOP_2 : StorageMarker.NONE);
    }
  }

  /** Formatting leaves the file, so its name ties it to one namespace. */
  private static File fileOf(NNStorage storage, StorageDirectory directory, String name) {
    return new File(directory.getRoot(), name + "." + storage.getBlockPoolID());
  }

  /** A file that is missing, or on a failed disk, names no line. */
  public static String read(File marker) throws IOException {
    byte[] bytes;
    try {
      bytes = Files.readAllBytes(marker.toPath());
    } catch (IOException e) {
      return StorageMarker.NONE;
    }
    return StorageMarker.lineIn(bytes);
  }

  /** Deletes the marker if there is no line. A full disk must not fail on its account. */
  public static void write(File marker, String line) {
    try {
      if (line.equals(StorageMarker.NONE)) {
        Files.deleteIfExists(marker.toPath());
      } else if (!read(marker).equals(line)) {
        try (OutputStream out = new AtomicFileOutputStream(marker)) {
          out.write(StorageMarker.of(line));
        }
      }
    } catch (IOException e) {
      LoggerFactory.getLogger("Crossfade").warn("Cannot write {}", marker, e);
    }
  }
}
