package dev.crossfade.it.hive;

import java.net.URLClassLoader;
import java.util.regex.Pattern;
import org.apache.hadoop.util.VersionInfo;

/**
 * Prints Hadoop's version and the shims that Hive picks for it. Given jars, it loads Hive from them
 * as Spark does: apart from the class path, but for Hadoop and common libraries.
 */
public final class PickShims {
  private static final Pattern SHARED =
      Pattern.compile("(org.(apache.(hadoop.(?!hive)|log4j|commons)|slf4j)|com.google).*");

  private PickShims() {}

  public static void main(String[] jars) throws Exception {
    ClassLoader system = ClassLoader.getSystemClassLoader();
    ClassLoader hive =
        jars.length == 0
            ? system
            : new URLClassLoader(
                SystemUrlLoader.urlsOf(jars[0]), ClassLoader.getPlatformClassLoader()) {
              @Override
              protected Class<?> loadClass(String name, boolean resolve)
                  throws ClassNotFoundException {
                boolean shared =
                    SHARED.matcher(name).matches()
                        && system.getResource(name.replace('.', '/') + ".class") != null;
                return shared ? system.loadClass(name) : super.loadClass(name, resolve);
              }
            };
    Object shims =
        hive.loadClass("org.apache.hadoop.hive.shims.ShimLoader")
            .getMethod("getHadoopShims")
            .invoke(null);
    System.out.println(shims.getClass().getSimpleName() + " on " + VersionInfo.getVersion());
  }
}
