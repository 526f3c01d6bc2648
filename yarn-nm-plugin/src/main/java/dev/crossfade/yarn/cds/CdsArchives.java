package dev.crossfade.yarn.cds;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.crossfade.selector.Printable;
import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's archives of classes. They are made and renewed in the background, one at a time. */
final class CdsArchives {
  private static final Logger LOG = LoggerFactory.getLogger(CdsArchives.class);

  /** By then an archive would have saved the time that it takes to make. */
  private static final int LAUNCHES_BEFORE_THE_FIRST = 20;

  private static final int MAX_ON_DISK = 8;
  private static final long MIN_FREE_BYTES = 500L << 20;
  private static final int MAX_CACHED = 100;

  private static final String PREFIX = "_classes-";

  private final Executor background;
  private final Cache<String, Entry> entries =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_CACHED).build();

  CdsArchives(Executor background) {
    this.background = background;
  }

  /** Counts a launch, and gives its archive if there is one. It never waits. */
  Optional<CdsArchive> find(CdsArchiveSpec spec) {
    Entry entry = requireNonNull(entries.get(spec.toString(), first -> new Entry()));
    Optional<CdsArchive> known = Optional.ofNullable(entry.archive);
    Optional<CdsArchive> usable = known.filter(CdsArchive::isUnchanged);
    if (entry.beginsCheck(known.isPresent() && !usable.isPresent())) {
      background.execute(() -> check(spec, entry));
    }
    return usable;
  }

  private static void check(CdsArchiveSpec spec, Entry entry) {
    Path directory = null;
    try {
      FileVersions wovenJar = FileVersions.of(spec.wovenJar);
      String inputs = spec.fingerprint();
      directory = spec.parentDirectory().resolve(PREFIX + inputs);
      entry.archive = CdsArchive.ifIntactIn(directory, inputs, wovenJar);
      if (entry.archive != null) {
        Files.setLastModifiedTime(directory, FileTime.from(Instant.now()));
      } else if (entry.hasEnoughLaunches()
          && !directory.equals(entry.failed)
          && hasFreeSpace(spec.parentDirectory())) {
        create(spec, directory);
        entry.archive = CdsArchive.recordIn(directory, inputs, wovenJar);
        LOG.info("Crossfade has archived classes in {}, for {}", directory, spec);
      }
    } catch (IOException | RuntimeException e) {
      entry.archive = null;
      entry.failed = directory;
      LOG.warn("Containers on {} start without an archive: {}", spec, Printable.line(e.toString()));
    } finally {
      entry.endCheck();
    }
  }

  /** An archive is only for speed, so it must not take the last space from containers. */
  private static boolean hasFreeSpace(Path parentDirectory) {
    return parentDirectory.toFile().getUsableSpace() >= MIN_FREE_BYTES;
  }

  private static void create(CdsArchiveSpec spec, Path directory) throws IOException {
    Path draft = spec.parentDirectory().resolve("_unfinished-classes");
    FileUtil.fullyDelete(draft.toFile());
    FileUtil.fullyDelete(directory.toFile());
    deleteOldestIn(spec.parentDirectory());
    try {
      spec.createIn(Files.createDirectory(draft));
      Files.move(draft, directory, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      FileUtil.fullyDelete(draft.toFile());
    }
  }

  /** A running JVM keeps the file that it has mapped. */
  private static void deleteOldestIn(Path parentDirectory) throws IOException {
    File[] directories = FileUtil.listFiles(parentDirectory.toFile());
    Stream.of(directories)
        .filter(directory -> directory.getName().startsWith(PREFIX))
        .sorted(Comparator.comparing(File::lastModified).reversed())
        .skip(MAX_ON_DISK - 1)
        .forEach(FileUtil::fullyDelete);
  }

  /** The state of the archive for one class path. */
  private static final class Entry {
    volatile @Nullable CdsArchive archive;

    /** It is not tried again until a jar or the JDK changes. */
    volatile @Nullable Path failed;

    private long launches;
    private boolean checking;
    private long due = System.nanoTime();

    synchronized boolean beginsCheck(boolean changed) {
      boolean isDue = ++launches == LAUNCHES_BEFORE_THE_FIRST || System.nanoTime() - due >= 0;
      if (checking || !(isDue || changed)) {
        return false;
      }
      checking = true;
      return true;
    }

    synchronized boolean hasEnoughLaunches() {
      return launches >= LAUNCHES_BEFORE_THE_FIRST;
    }

    synchronized void endCheck() {
      checking = false;
      due = System.nanoTime() + DerivedFile.RECHECK.toNanos();
    }
  }
}
