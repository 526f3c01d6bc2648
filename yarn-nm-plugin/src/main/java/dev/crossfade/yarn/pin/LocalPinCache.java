package dev.crossfade.yarn.pin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinStore;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's copies of pins. With NodeManager recovery each is also a file, so that a restarted
 * node launches without HDFS. A lost copy is read again, and a lost pin is written back from its
 * copy.
 */
public final class LocalPinCache {
  /** Far more applications than a node runs at once. It bounds memory if their ends are missed. */
  static final int CAPACITY = 10_000;

  /** In place of a generation, for a pin that may not be in the state directory. */
  static final long UNCONFIRMED = -1;

  private static final Logger LOG = LoggerFactory.getLogger(LocalPinCache.class);

  private final @Nullable Path directory;
  private final Cache<ApplicationId, Copy> pins =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(CAPACITY)
          .evictionListener(
              (ApplicationId application, Copy copy, RemovalCause cause) -> deleteFile(application))
          .build();

  private LocalPinCache(@Nullable Path directory) {
    this.directory = directory;
  }

  public static LocalPinCache inMemory() {
    return new LocalPinCache(null);
  }

  /** Keeps the copies below the service's recovery path, and loads those that are there. */
  public static LocalPinCache under(Path recoveryPath) {
    Path directory = recoveryPath.resolve("pins");
    LocalPinCache known = new LocalPinCache(directory);
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(Files.createDirectories(directory))) {
      for (Path file : files) {
        PinStore.parseApplicationId(file.getFileName().toString())
            .ifPresent(application -> known.load(application, file));
      }
    } catch (IOException e) {
      LOG.warn("Cannot use the local copies of pins in the recovery directory: {}", e.toString());
    }
    return known;
  }

  private void load(ApplicationId application, Path file) {
    try {
      String text = new String(Files.readAllBytes(file), UTF_8);
      if (!text.endsWith("\n")) {
        throw new CrossfadeException("the file is truncated");
      }
      pins.put(application, new Copy(Pin.decode(text.trim()), UNCONFIRMED));
    } catch (IOException | CrossfadeException e) {
      LOG.warn(
          "Deleting the unreadable local copy {}. The pin will be read from the state directory"
              + " again: {}",
          file,
          e.toString());
      deleteFile(application);
    }
  }

  Optional<Pin> find(ApplicationId application) {
    return Optional.ofNullable(pins.getIfPresent(application)).map(copy -> copy.pin);
  }

  public boolean knows(ApplicationId application) {
    return pins.asMap().containsKey(application);
  }

  /** The pins that this node has not seen in that generation of the state directory. */
  Map<ApplicationId, Pin> unconfirmedIn(long generation) {
    return pins.asMap().entrySet().stream()
        .filter(entry -> entry.getValue().generation != generation)
        .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().pin));
  }

  /** Like {@link #remember}, unless the application has ended meanwhile. */
  void confirm(ApplicationId application, Pin pin, long generation) {
    pins.asMap()
        .computeIfPresent(
            application,
            (same, before) -> {
              if (!before.pin.encode().equals(pin.encode())) {
                writeFile(application, pin);
              }
              return new Copy(pin, generation);
            });
  }

  void remember(ApplicationId application, Pin pin, long generation) {
    writeFile(application, pin);
    pins.put(application, new Copy(pin, generation));
  }

  private void writeFile(ApplicationId application, Pin pin) {
    if (directory != null) {
      try {
        Files.write(
            directory.resolve(application.toString()), (pin.encode() + "\n").getBytes(UTF_8));
      } catch (IOException e) {
        LOG.warn(
            "Cannot write the pin of {} to the recovery directory: {}", application, e.toString());
      }
    }
  }

  public void forget(ApplicationId application) {
    pins.invalidate(application);
    deleteFile(application);
  }

  private void deleteFile(ApplicationId application) {
    if (directory != null) {
      try {
        Files.deleteIfExists(directory.resolve(application.toString()));
      } catch (IOException e) {
        LOG.warn("Cannot delete the copy of the pin of {}: {}", application, e.toString());
      }
    }
  }

  private static final class Copy {
    final Pin pin;
    final long generation;

    Copy(Pin pin, long generation) {
      this.pin = pin;
      this.generation = generation;
    }
  }
}
