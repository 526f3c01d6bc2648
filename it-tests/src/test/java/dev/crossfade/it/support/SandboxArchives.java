package dev.crossfade.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.sandbox.ClassArchive;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives the daemons and clients of every {@code *IT} a {@link ClassArchive} of the two main
 * Hadoops. Benchmarks get none. The archives are made in the background, and kept between runs.
 */
public final class SandboxArchives implements BeforeAllCallback {
  private static CompletableFuture<Void> creation;

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    if (context.getRequiredTestClass().getNestHost().getName().endsWith("IT")) {
      begin();
      context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(
              SandboxArchives.class, key -> (AutoCloseable) SandboxArchives::awaitCreation);
    }
  }

  public static void awaitCreation() {
    creation.join();
  }

  private static synchronized void begin() throws IOException {
    if (creation != null) {
      return;
    }
    String list;
    try (InputStream in = SandboxArchives.class.getResourceAsStream("/sandbox-classes.txt")) {
      list = new String(in.readAllBytes(), UTF_8);
    }
    UUID key = UUID.nameUUIDFromBytes((Runtime.version() + list).getBytes(UTF_8));
    Path archives = Hadoops.OLD.home().resolveSibling("test-archives").resolve(key.toString());
    System.setProperty(ClassArchive.DIRECTORY, archives.toString());
    creation =
        CompletableFuture.runAsync(
            () -> create(archives, list.lines().toList()), task -> new Thread(task).start());
  }

  private static void create(Path archives, List<String> classes) {
    try {
      for (Distribution hadoop : List.of(Hadoops.OLD, Hadoops.NEW)) {
        new ClassArchive(archives, Path.of(System.getProperty("java.home")), hadoop)
            .create(classes);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
