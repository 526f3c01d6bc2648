package dev.crossfade.it.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Starts a main class in a URLClassLoader, which old Hive takes the system's to be. With {@code
 * -Drows=FILE}, standard output goes there.
 */
public final class AsOnJava8 {
  private AsOnJava8() {}

  public static void main(String[] arguments) throws Exception {
    if (System.getProperty("rows") != null) {
      System.setOut(new PrintStream(System.getProperty("rows"), UTF_8));
    }
    // DataNucleus 3 and Derby 10.10 take any other version for one before 1.5.
    System.setProperty("java.version", "1.8.0");
    System.setProperty("java.specification.version", "1.8");
    ClassLoader loader =
        new URLClassLoader(
            urlsOf(System.getProperty("java.class.path")), ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    loader
        .loadClass(arguments[0])
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
  }

  static URL[] urlsOf(String classPath) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : classPath.split(":")) {
      urls.add(new File(entry).toURI().toURL());
    }
    return urls.toArray(URL[]::new);
  }
}
