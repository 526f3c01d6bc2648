package dev.crossfade.yarn.pin;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's copies of pins. With NodeManager recovery each is also a file, so that a restarted
 * node launches without HDFS. The state folder stays the truth: a lost copy is read again.
 */
public final class KnownPins {
  /** Far more applications than a node runs at once. It bounds memory if their ends are missed. */
  static final int CAPACITY = 10_000;

  private static final Logger LOG = LoggerFactory.getLogger(KnownPins.class);

  private final @Nullable Path folder;
  private final Cache<ApplicationId, Pin> pins =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(CAPACITY)
          .evictionListener(
              (ApplicationId application, Pin pin, RemovalCause cause) -> deleteFile(application))
          .build();

  private KnownPins(@Nullable Path folder) {
    this.folder = folder;
  }

  public static KnownPins inMemory() {
    return new KnownPins(null);
  }

  /** Keeps the copies below the service's recovery path, and loads those that are there. */
  public static KnownPins under(Path recoveryPath) throws IOException {
    Path folder = Files.createDirectories(recoveryPath.resolve("pins"));
    KnownPins known = new KnownPins(folder);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        PinStore.parseApplicationId(file.getFileName().toString())
            .ifPresent(application -> known.load(application, file));
      }
    }
    return known;
  }

  private void load(ApplicationId application, Path file) {
    try {
      String text = new String(Files.readAllBytes(file), UTF_8);
      if (!text.endsWith("\n")) {
        throw new CrossfadeException("it was cut short");
      }
      pins.put(application, Pin.decode(text.trim()));
    } catch (IOException | CrossfadeException e) {
      LOG.warn(
          "Dropping {}, which will be read from the state folder again: {}", file, e.toString());
      deleteFile(application);
    }
  }

  Optional<Pin> find(ApplicationId application) {
    return Optional.ofNullable(pins.getIfPresent(application));
  }

  void remember(ApplicationId application, Pin pin) {
    if (folder != null) {
      try {
        Files.write(folder.resolve(application.toString()), (pin.encode() + "\n").getBytes(UTF_8));
      } catch (IOException e) {
        LOG.warn("Cannot keep the pin of {} for recovery: {}", application, e.toString());
      }
    }
    pins.put(application, pin);
  }

  public void forget(ApplicationId application) {
    pins.invalidate(application);
    deleteFile(application);
  }

  private void deleteFile(ApplicationId application) {
    if (folder != null) {
      try {
        Files.deleteIfExists(folder.resolve(application.toString()));
      } catch (IOException e) {
        LOG.warn("Cannot delete the copy of the pin of {}: {}", application, e.toString());
      }
    }
  }
}
