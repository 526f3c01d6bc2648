package dev.crossfade.patch.interop.plugins;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.crossfade.agent.Agent;
import dev.crossfade.agent.ClassFiles;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.jar.JarFile;
import net.bytebuddy.jar.asm.ClassReader;

/**
 * Loads and initializes the metrics plugins that use Commons Configuration 1. Only a JVM that has
 * such a plugin gets that library, at the end of its class path, where Hadoop 2 had it too. So this
 * class must link without it.
 */
public final class OldMetricsPlugins {
  /** The directory beside the agent's jar that holds the library. */
  public static final String LIBRARIES = "metrics-plugins";

  static final String OLD_SETTINGS = "org/apache/commons/configuration/SubsetConfiguration";

  private static boolean hasLibraries;

  private OldMetricsPlugins() {}

  static Class<?> load(String name, ClassLoader loader) throws IOException, ClassNotFoundException {
    Instrumentation jvm = Agent.instrumentation();
    ClassFiles files = new ClassFiles(loader);
    if (jvm == null || !isOld(name.replace('.', '/'), files)) {
      return Class.forName(name, true, loader);
    }
    addLibraries(jvm, files);
    ClassFileTransformer calls = new InitCallRewriter();
    jvm.addTransformer(calls);
    try {
      return Class.forName(name, true, loader);
    } finally {
      jvm.removeTransformer(calls);
    }
  }

  /** Returns false, and does nothing, if the plugin takes Hadoop 3's settings. */
  static boolean init(Object plugin, Object settings) throws Exception {
    Class<?> type = plugin.getClass();
    if (Agent.instrumentation() == null
        || !isOld(type.getName().replace('.', '/'), new ClassFiles(type.getClassLoader()))) {
      return false;
    }
    OldSettings.initWithCurrent(plugin, settings);
    return true;
  }

  /** Whether the class, or a superclass of it, names the old type of the settings. */
  static boolean isOld(String type, ClassFiles files) {
    if (type.startsWith("java/") || !files.has(type)) {
      return false;
    }
    byte[] file = files.read(type);
    return namesOldSettings(file) || isOld(new ClassReader(file).getSuperName(), files);
  }

  static boolean namesOldSettings(byte[] classFile) {
    return new String(classFile, ISO_8859_1).contains(OLD_SETTINGS);
  }

  private static synchronized void addLibraries(Instrumentation jvm, ClassFiles files)
      throws IOException {
    if (hasLibraries) {
      return;
    }
    String agent = Agent.class.getProtectionDomain().getCodeSource().getLocation().toString();
    Path directory = Paths.get(URI.create(agent)).toRealPath().resolveSibling(LIBRARIES);
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> jars = Files.newDirectoryStream(directory, "*.jar")) {
        for (Path file : jars) {
          try (JarFile jar = new JarFile(file.toFile())) {
            jvm.appendToSystemClassLoaderSearch(jar);
          }
        }
      }
    } else if (!files.has(OLD_SETTINGS)) {
      throw new IOException(
          "A metrics plugin for Hadoop 2 needs Commons Configuration 1. Copy lib/"
              + LIBRARIES
              + " of Crossfade's distribution to "
              + directory);
    }
    hasLibraries = true;
  }
}
