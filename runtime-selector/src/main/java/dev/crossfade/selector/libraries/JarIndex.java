package dev.crossfade.selector.libraries;

import dev.crossfade.selector.CrossfadeException;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** An open jar of a Hadoop installation. */
final class JarIndex implements Closeable {
  static final String CLASS = ".class";

  final Path path;

  /** Without those for later Java releases. */
  final List<String> classes = new ArrayList<>();

  private final @Nullable ZipFile zip;
  private final Map<String, ZipEntry> entries = new LinkedHashMap<>();

  JarIndex(Path path) {
    this.path = path;
    zip = open();
    if (zip == null) {
      return;
    }
    for (ZipEntry entry : Collections.list(zip.entries())) {
      String file = entry.getName();
      entries.put(file, entry);
      if (file.endsWith(CLASS) && file.contains("/") && !file.startsWith("META-INF/")) {
        classes.add(file.substring(0, file.length() - CLASS.length()));
      }
    }
  }

  /** A JVM passes over a file that is no jar, such as an empty one. */
  private @Nullable ZipFile open() {
    try {
      return new ZipFile(path.toFile());
    } catch (ZipException noJar) {
      return null;
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  String fileName() {
    return String.valueOf(path.getFileName());
  }

  /** Its files and directories, in their order. */
  Set<String> files() {
    return entries.keySet();
  }

  long checksumOf(String file) {
    return entryOf(file).getCrc();
  }

  byte[] read(String file) {
    ZipEntry entry = entryOf(file);
    byte[] content = new byte[Math.toIntExact(entry.getSize())];
    try (DataInputStream in =
        new DataInputStream(Objects.requireNonNull(zip).getInputStream(entry))) {
      in.readFully(content);
      return content;
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  Optional<ClassFile> classFile(String name) {
    return ClassFile.of(read(name + CLASS));
  }

  /** A home has the same jar in the directories of several components. */
  boolean isCopyOf(JarIndex other) {
    return fileName().equals(other.fileName())
        && files().equals(other.files())
        && files().stream().allMatch(file -> checksumOf(file) == other.checksumOf(file));
  }

  private ZipEntry entryOf(String file) {
    return Objects.requireNonNull(entries.get(file), file);
  }

  private CrossfadeException damaged(IOException cause) {
    return new CrossfadeException(
        path + " is not a readable jar (" + cause + "). Restore it, or remove it", cause);
  }

  @Override
  public void close() throws IOException {
    if (zip != null) {
      zip.close();
    }
  }
}
