package dev.crossfade.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.List;

/** The class files that a class loader sees. None is loaded, and the loader is not kept alive. */
final class ClassFiles {
  private final WeakReference<ClassLoader> loader;

  ClassFiles(ClassLoader loader) {
    this.loader = new WeakReference<>(loader);
  }

  ClassLoader loader() {
    return requireNonNull(loader.get());
  }

  boolean has(String type) {
    return loader().getResource(type + ".class") != null;
  }

  /** Whether each text is part of a name or a string in the class. */
  boolean mentions(String type, List<String> texts) {
    String file = new String(read(type), ISO_8859_1);
    for (String text : texts) {
      if (!file.contains(text)) {
        return false;
      }
    }
    return true;
  }

  byte[] read(String type) {
    try (InputStream in = loader().getResourceAsStream(type + ".class")) {
      if (in == null) {
        throw new PatchException("there is no class " + type);
      }
      return Streams.readUpTo(in, Integer.MAX_VALUE);
    } catch (IOException e) {
      throw new PatchException("cannot read the class " + type + ": " + e);
    }
  }
}
