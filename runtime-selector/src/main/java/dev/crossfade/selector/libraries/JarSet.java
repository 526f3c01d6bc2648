package dev.crossfade.selector.libraries;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The open jars of a class path. Of two classes with one name, the first counts. */
final class JarSet implements Closeable {
  /** Each jar once, however many copies of it there are. */
  final List<JarIndex> jars = new ArrayList<>();

  /** For each path that was given, the first copy of that jar. */
  final Map<Path, JarIndex> byPath = new LinkedHashMap<>();

  private final Map<String, JarIndex> byClass = new HashMap<>();
  private final Set<String> packages = new HashSet<>();

  JarSet(List<Path> paths) throws IOException {
    try {
      for (Path path : paths) {
        if (!byPath.containsKey(path)) {
          add(new JarIndex(path));
        }
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private void add(JarIndex jar) throws IOException {
    JarIndex first = jars.stream().filter(jar::isCopyOf).findFirst().orElse(jar);
    byPath.put(jar.path, first);
    if (!first.equals(jar)) {
      jar.close();
      return;
    }
    jars.add(jar);
    for (String name : jar.classes) {
      byClass.putIfAbsent(name, jar);
      packages.add(Packages.packageOf(name));
    }
  }

  boolean hasClass(String name) {
    return byClass.containsKey(name);
  }

  boolean hasPackageOf(String file) {
    return packages.contains(Packages.packageOf(file));
  }

  Optional<JarIndex> jarOf(String name) {
    return Optional.ofNullable(byClass.get(name));
  }

  Optional<ClassFile> classFile(String name) {
    return jarOf(name).flatMap(jar -> jar.classFile(name));
  }

  @Override
  public void close() throws IOException {
    for (JarIndex jar : jars) {
      jar.close();
    }
  }
}
