package dev.crossfade.yarn.sharing;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.crossfade.selector.Printable;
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
final class Archives {
  private static final Logger LOG = LoggerFactory.getLogger(Archives.class);

  /** By then an archive would have paid for its making. */
  private static final int LAUNCHES_BEFORE_THE_FIRST = 20;

  private static final int MOST_ON_DISK = 8;
  private static final int MOST_KNOWN = 100;

  private static final String PREFIX = "_classes-";

  private final Executor background;
  private final Cache<String, Slot> slots =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST_KNOWN).build();

  Archives(Executor background) {
    this.background = background;
  }

  /** Counts a launch, and gives its archive if there is one. It never waits. */
  Optional<Archive> find(Recipe recipe) {
    Slot slot = requireNonNull(slots.get(recipe.toString(), first -> new Slot()));
    if (slot.beginsCheck()) {
      background.execute(() -> check(recipe, slot));
    }
    return Optional.ofNullable(slot.archive);
  }

  private static void check(Recipe recipe, Slot slot) {
    Path folder = null;
    try {
      folder = recipe.shelf.resolve(PREFIX + recipe.fingerprint());
      if (folder.equals(slot.failed)) {
        return;
      }
      slot.archive = Archive.ifWholeIn(folder);
      if (slot.archive != null) {
        Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
      } else if (slot.hasEarnedOne()) {
        make(recipe, folder);
        slot.archive = Archive.ifWholeIn(folder);
        LOG.info("Crossfade has archived classes in {}, for {}", folder, recipe);
      }
    } catch (IOException | RuntimeException e) {
      slot.failed = folder;
      LOG.warn(
          "Containers on {} start without an archive: {}", recipe, Printable.line(e.toString()));
    } finally {
      slot.endCheck();
    }
  }

  private static void make(Recipe recipe, Path folder) throws IOException {
    Path draft = recipe.shelf.resolve("_unfinished-classes");
    FileUtil.fullyDelete(draft.toFile());
    FileUtil.fullyDelete(folder.toFile());
    makeRoomOn(recipe.shelf);
    recipe.makeIn(Files.createDirectory(draft));
    Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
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
    volatile @Nullable Archive archive;

    /** It is not tried again until a jar or the JDK changes. */
    volatile @Nullable Path failed;

    private long launches;
    private boolean checking;
    private long due = System.nanoTime();

    synchronized boolean beginsCheck() {
      boolean isDue = ++launches == LAUNCHES_BEFORE_THE_FIRST || System.nanoTime() - due >= 0;
      if (checking || !isDue) {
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
      due = System.nanoTime() + Archive.RECHECK.toNanos();
    }
  }
}
