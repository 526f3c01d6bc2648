package dev.crossfade.it.libraries;

import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Has the JVM load and verify each class of some jars, and prints those that fail. */
public final class UnlinkedClasses {
  private UnlinkedClasses() {}

  public static void main(String[] jars) throws Exception {
    for (String path : jars) {
      try (ZipFile jar = new ZipFile(path)) {
        for (ZipEntry entry : Collections.list(jar.entries())) {
          if (entry.getName().matches("[\\w/$]+\\.class")) {
            link(entry.getName().replaceFirst("\\.class$", "").replace('/', '.'));
          }
        }
      }
    }
  }

  private static void link(String name) throws ClassNotFoundException {
    try {
      // Reflection links a class without running it.
      Class.forName(name, false, UnlinkedClasses.class.getClassLoader()).getDeclaredMethods();
    } catch (LinkageError e) {
      System.out.println(name);
    }
  }
}
