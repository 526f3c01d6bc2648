package dev.crossfade.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The class files that a class loader sees. None is loaded, and the loader is not kept alive. */
public final class ClassFiles {
  private final WeakReference<ClassLoader> loader;

  /** Many changes share a landmark, and a search for one that is absent opens every jar. */
  private final Map<String, Boolean> present = new ConcurrentHashMap<>();

  public ClassFiles(ClassLoader loader) {
    this.loader = new WeakReference<>(loader);
  }

  /** Whether this internal name is of Hadoop itself. Hive lives in Hadoop's package, too. */
  public static boolean isHadoops(String file) {
    return file.startsWith("org/apache/hadoop/") && !file.startsWith("org/apache/hadoop/hive/");
  }

  ClassLoader loader() {
    return requireNonNull(loader.get());
  }

  public boolean has(String type) {
    Boolean known = present.get(type);
    if (known == null) {
      known = loader().getResource(type + ".class") != null;
      present.put(type, known);
    }
    return known;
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

  public byte[] read(String type) {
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
