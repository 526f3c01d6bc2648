package dev.crossfade.agent;

import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Reads a daemon's {@code core-site.xml} before the daemon's own classes are patched. */
final class CoreSiteReader {
  private CoreSiteReader() {}

  /** By a second copy of Hadoop's Configuration, so that includes and variables work as usual. */
  static String of(String key) {
    List<Path> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Paths.get(entry));
    }
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    try (URLClassLoader copy = PatchPlan.loaderOf(classPath)) {
      thread.setContextClassLoader(copy);
      Class<?> type = copy.loadClass("org.apache.hadoop.conf.Configuration");
      return (String)
          type.getMethod("getTrimmed", String.class, String.class)
              .invoke(type.getConstructor().newInstance(), key, "");
    } catch (IOException | ReflectiveOperationException e) {
      throw new PatchException(
          "cannot read "
              + key
              + " from core-site.xml: "
              + (e.getCause() == null ? e : e.getCause()));
    } finally {
      thread.setContextClassLoader(own);
    }
  }
}
