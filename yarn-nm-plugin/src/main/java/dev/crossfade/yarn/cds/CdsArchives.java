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

  /** By then an archive would have paid for its making. */
  private static final int LAUNCHES_BEFORE_THE_FIRST = 20;

  private static final int MOST_ON_DISK = 8;
  private static final long LEAST_FREE_BYTES = 500L << 20;
  private static final int MOST_KNOWN = 100;

  private static final String PREFIX = "_classes-";

  private final Executor background;
  private final Cache<String, Slot> slots =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_KNOWN).build();

  CdsArchives(Executor background) {
    this.background = background;
  }

  /** Counts a launch, and gives its archive if there is one. It never waits. */
  Optional<CdsArchive> find(CdsArchiveSpec recipe) {
    Slot slot = requireNonNull(slots.get(recipe.toString(), first -> new Slot()));
    Optional<CdsArchive> known = Optional.ofNullable(slot.archive);
    Optional<CdsArchive> usable = known.filter(CdsArchive::isUnchanged);
    if (slot.beginsCheck(known.isPresent() && !usable.isPresent())) {
      background.execute(() -> check(recipe, slot));
    }
    return usable;
  }

  private static void check(CdsArchiveSpec recipe, Slot slot) {
    Path folder = null;
    try {
      FileVersions wovenJar = FileVersions.of(recipe.wovenJar);
      String inputs = recipe.fingerprint();
      folder = recipe.shelf().resolve(PREFIX + inputs);
      slot.archive = CdsArchive.ifWholeIn(folder, inputs, wovenJar);
      if (slot.archive != null) {
        Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
      } else if (slot.hasEarnedOne() && !folder.equals(slot.failed) && hasRoom(recipe.shelf())) {
        make(recipe, inputs, folder);
        slot.archive = CdsArchive.ifWholeIn(folder, inputs, wovenJar);
        LOG.info("Crossfade has archived classes in {}, for {}", folder, recipe);
      }
    } catch (IOException | RuntimeException e) {
      slot.archive = null;
      slot.failed = folder;
      LOG.warn(
          "Containers on {} start without an archive: {}", recipe, Printable.line(e.toString()));
    } finally {
      slot.endCheck();
    }
  }

  /** An archive is only for speed, so it must not take the last space from containers. */
  private static boolean hasRoom(Path shelf) {
    return shelf.toFile().getUsableSpace() >= LEAST_FREE_BYTES;
  }

  private static void make(CdsArchiveSpec recipe, String inputs, Path folder) throws IOException {
    Path draft = recipe.shelf().resolve("_unfinished-classes");
    FileUtil.fullyDelete(draft.toFile());
    FileUtil.fullyDelete(folder.toFile());
    makeRoomOn(recipe.shelf());
    try {
      recipe.makeIn(Files.createDirectory(draft), inputs);
      Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      FileUtil.fullyDelete(draft.toFile());
    }
  }

  /** A running JVM keeps the file that it has mapped. */
  private static void makeRoomOn(Path shelf) throws IOException {
    File[] folders = FileUtil.listFiles(shelf.toFile());
    Stream.of(folders)
        .filter(folder -> folder.getName().startsWith(PREFIX))
        .sorted(Comparator.comparing(File::lastModified).reversed())
        .skip(MOST_ON_DISK - 1)
        .forEach(FileUtil::fullyDelete);
  }

  /** What is known of one recipe. */
  private static final class Slot {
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

    synchronized boolean hasEarnedOne() {
      return launches >= LAUNCHES_BEFORE_THE_FIRST;
    }

    synchronized void endCheck() {
      checking = false;
      due = System.nanoTime() + DerivedFile.RECHECK.toNanos();
    }
  }
}
