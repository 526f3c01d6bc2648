package dev.crossfade.roll.image;

import static java.util.Comparator.comparingLong;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** All that a NameNode starts from: a VERSION file, one image, and the edits since. */
final class StorageCopy {
  static final String VERSION = "VERSION";
  static final String MD5 = ".md5";
  static final String SEEN_TXID = "seen_txid";

  private final Path directory;
  private final List<String> names;

  final long imageTxId;

  /** A load must get at least this far. An open segment may lead further. */
  final long lastTxId;

  /** The directory holds the files, which are an image with its checksum and these segments. */
  StorageCopy(Path directory, StorageFile image, List<StorageFile> segments) {
    this.directory = directory;
    names = new ArrayList<>(Arrays.asList(image.imageName(), image.imageName() + MD5));
    long last = image.lastTxId;
    for (StorageFile segment : segments) {
      names.add(segment.segmentName());
      last = segment.lastTxId == StorageFile.OPEN ? last : segment.lastTxId;
    }
    imageTxId = image.lastTxId;
    lastTxId = last;
  }

  /** The latest image in a loader's storage, with none of its edits. */
  static StorageCopy ofSavedImage(Path current) throws IOException {
    Map<Path, StorageFile> images =
        StorageFile.find(Collections.singletonList(current), StorageFile::image);
    return new StorageCopy(
        current,
        Collections.max(images.values(), comparingLong(image -> image.lastTxId)),
        Collections.emptyList());
  }

  static void writeMd5(String checksum, StorageFile image, Path directory) throws IOException {
    Files.write(
        directory.resolve(image.imageName() + MD5),
        Collections.singleton(checksum + " *" + image.imageName()));
  }

  long bytes() {
    return names.stream().mapToLong(name -> directory.resolve(name).toFile().length()).sum();
  }

  /** Gives a loader storage of its own. Hadoop rewrites VERSION, but never an image or edits. */
  void linkInto(Path current) throws IOException {
    Files.createDirectories(current);
    Files.copy(directory.resolve(VERSION), current.resolve(VERSION));
    for (String name : names) {
      Files.createLink(current.resolve(name), directory.resolve(name));
    }
    // Hadoop then refuses to stop short of it.
    Files.write(current.resolve(SEEN_TXID), Collections.singleton(Long.toString(lastTxId)));
  }
}
