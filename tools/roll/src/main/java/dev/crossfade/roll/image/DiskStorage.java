package dev.crossfade.roll.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Storage directories of one namespace: a NameNode's, and maybe a JournalNode's. It only reads. */
final class DiskStorage implements ImageSource {
  private final List<Path> directories;
  private final Configuration conf;

  DiskStorage(List<Path> directories, Configuration conf) {
    this.directories = directories;
    this.conf = conf;
  }

  @Override
  public Configuration settings() {
    return conf;
  }

  @Override
  public Optional<Boolean> hasAgent() {
    return Optional.empty();
  }

  @Override
  public StorageCopy copy(WorkDirectory work, Path into) throws IOException {
    List<Path> currents = currents();
    Map.Entry<Path, StorageFile> latest =
        StorageFile.find(currents, StorageFile::image).entrySet().stream()
            .max(comparingLong(image -> image.getValue().lastTxId))
            .orElseThrow(() -> new CrossfadeException("there is no fsimage in " + directories));
    StorageFile image = latest.getValue();
    Path imageFile = latest.getKey();

    // The edits come first, as a running NameNode renames its open segment every few minutes.
    List<StorageFile> segments = new ArrayList<>();
    for (Map.Entry<Path, StorageFile> segment : segmentsAfter(image, currents)) {
      copy(segment.getKey(), work, into.resolve(segment.getValue().segmentName()));
      segments.add(segment.getValue());
    }
    copy(imageFile.resolveSibling(StorageCopy.VERSION), work, into.resolve(StorageCopy.VERSION));
    StorageCopy.writeMd5(
        firstWordOf(imageFile.resolveSibling(imageFile.getFileName() + StorageCopy.MD5)),
        image,
        into);
    copy(imageFile, work, into.resolve(image.imageName()));
    return new StorageCopy(into, image, segments);
  }

  private List<Path> currents() throws IOException {
    List<Path> currents = new ArrayList<>();
    Set<String> namespaces = new HashSet<>();
    for (Path given : directories) {
      Path current = Files.isDirectory(given.resolve("current")) ? given.resolve("current") : given;
      if (!Files.exists(current.resolve(StorageCopy.VERSION))) {
        throw new CrossfadeException(
            given
                + " is not a storage directory: it has no current/VERSION that this user can see");
      }
      Properties version = new Properties();
      try (InputStream in = Files.newInputStream(current.resolve(StorageCopy.VERSION))) {
        version.load(in);
      }
      namespaces.add(version.getProperty("namespaceID", ""));
      currents.add(current);
    }
    if (namespaces.size() > 1) {
      throw new CrossfadeException(directories + " belong to different namespaces");
    }
    return currents;
  }

  private static List<Map.Entry<Path, StorageFile>> segmentsAfter(
      StorageFile image, List<Path> currents) throws IOException {
    Map<Path, StorageFile> all = StorageFile.find(currents, StorageFile::segment);
    long latestStart = all.values().stream().mapToLong(file -> file.firstTxId).max().orElse(0);
    // An open segment that others have followed was left by a crash, and may lack edits.
    all.values()
        .removeIf(file -> file.lastTxId == StorageFile.OPEN && file.firstTxId < latestStart);

    List<Map.Entry<Path, StorageFile>> chain = new ArrayList<>();
    long last = image.lastTxId;
    while (last != StorageFile.OPEN) {
      long next = last + 1;
      Optional<Map.Entry<Path, StorageFile>> found =
          all.entrySet().stream()
              .filter(segment -> segment.getValue().holds(next))
              .min(comparingLong(segment -> segment.getValue().lastTxId));
      if (!found.isPresent()) {
        break;
      }
      chain.add(found.get());
      last = found.get().getValue().lastTxId;
    }
    if (last < Math.max(latestStart, seenTxIdIn(currents))) {
      throw new CrossfadeException(
          "no segment of edits holds transaction "
              + (last + 1)
              + ", though later ones were written. Add the directory that has it, such as a"
              + " JournalNode's, with another --storage");
    }
    return chain;
  }

  /** A NameNode notes the start of each segment that it opens. */
  private static long seenTxIdIn(List<Path> currents) throws IOException {
    long seen = 0;
    for (Path current : currents) {
      Path file = current.resolve(StorageCopy.SEEN_TXID);
      String text = Files.exists(file) ? firstWordOf(file) : "0";
      if (!text.matches("\\d{1,18}")) {
        throw new CrossfadeException(file + " does not hold a transaction id");
      }
      seen = Math.max(seen, Long.parseLong(text));
    }
    return seen;
  }

  private static String firstWordOf(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8).split("\\s", 2)[0];
  }

  private static void copy(Path from, WorkDirectory work, Path to) throws IOException {
    try (InputStream in = Files.newInputStream(from)) {
      work.write(in, to);
    }
  }

  @Override
  public String toString() {
    return "the storage in " + directories.get(0);
  }
}
