package dev.crossfade.roll.image;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.RemoteEditLogManifestProto;

/** An image or a segment of edits, as its file's name describes it. */
final class StorageFile {
  /** The end of a segment that is still being written. */
  static final long OPEN = Long.MAX_VALUE;

  private static final Pattern IMAGE = Pattern.compile("fsimage(?:_rollback)?_(\\d{19})");
  private static final Pattern SEGMENT =
      Pattern.compile("edits_(?:(\\d{19})-(\\d{19})|inprogress_(\\d{19}))");

  final long firstTxId;
  final long lastTxId;

  StorageFile(long firstTxId, long lastTxId) {
    this.firstTxId = firstTxId;
    this.lastTxId = lastTxId;
  }

  /** A NameNode starts from a rollback image too, if that is its latest. */
  static Optional<StorageFile> image(String name) {
    Matcher image = IMAGE.matcher(name);
    return image.matches()
        ? Optional.of(new StorageFile(0, Long.parseLong(image.group(1))))
        : Optional.empty();
  }

  static StorageFile segmentWith(long txId, RemoteEditLogManifestProto manifest)
      throws IOException {
    return manifest.getLogsList().stream()
        .map(log -> new StorageFile(log.getStartTxId(), log.getEndTxId()))
        .filter(segment -> segment.holds(txId))
        .findAny()
        .orElseThrow(() -> new IOException("no finalized segment holds transaction " + txId));
  }

  static Optional<StorageFile> segment(String name) {
    Matcher segment = SEGMENT.matcher(name);
    if (!segment.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        segment.group(3) == null
            ? new StorageFile(Long.parseLong(segment.group(1)), Long.parseLong(segment.group(2)))
            : new StorageFile(Long.parseLong(segment.group(3)), OPEN));
  }

  /** The images or the segments in some directories. */
  static Map<Path, StorageFile> find(
      List<Path> directories, Function<String, Optional<StorageFile>> kind) throws IOException {
    Map<Path, StorageFile> found = new TreeMap<>();
    for (Path directory : directories) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
        for (Path file : files) {
          kind.apply(String.valueOf(file.getFileName())).ifPresent(it -> found.put(file, it));
        }
      }
    }
    return found;
  }

  boolean holds(long txId) {
    return firstTxId <= txId && txId <= lastTxId;
  }

  String imageName() {
    return String.format("fsimage_%019d", lastTxId);
  }

  String segmentName() {
    return lastTxId == OPEN
        ? String.format("edits_inprogress_%019d", firstTxId)
        : String.format("edits_%019d-%019d", firstTxId, lastTxId);
  }
}
