package dev.crossfade.it.clients;

import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Has the JVM load and verify each class of a jar, and prints the names of those that fail. */
public final class LinkClasses {
  private LinkClasses() {}

  public static void main(String[] arguments) throws Exception {
    try (ZipFile jar = new ZipFile(arguments[0])) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("org/apache/(hadoop|hive|pig)/.*\\.class")) {
          String name = entry.getName().replaceFirst("\\.class$", "").replace('/', '.');
          try {
            // Reflection links a class without running it.
            Class.forName(name, false, LinkClasses.class.getClassLoader()).getConstructors();
          } catch (LinkageError e) {
            System.out.println(name + " " + e.toString().replace('\n', ' '));
          }
        }
      }
    }
  }
}
