package dev.crossfade.it.programs;

import dev.crossfade.agent.PatchedClasses;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/**
 * Has the JVM verify the named classes, and prints those that are patched. With {@code
 * -Disolated=JARS} they load from there, beyond the reach of the class path. With {@code -Djmx} it
 * then prints the agent's bean.
 */
public final class LoadClasses {
  private LoadClasses() {}

  public static void main(String[] names) throws Exception {
    ClassLoader loader = loader(System.getProperty("isolated"));
    for (String name : names) {
      // Listing a class's members links it.
      for (Field field : Class.forName(name, false, loader).getDeclaredFields()) {
        if (field.getName().equals(PatchedClasses.MARK)) {
          System.out.println(name);
        }
      }
    }
    if (System.getProperty("jmx") != null) {
      MBeanServer server = ManagementFactory.getPlatformMBeanServer();
      ObjectName bean = new ObjectName("Crossfade:name=Patches");
      while (!server.isRegistered(bean)) {
        Thread.yield();
      }
      for (String outcome : List.of("Applied", "Off", "Failed")) {
        System.out.println(
            outcome + Arrays.toString((String[]) server.getAttribute(bean, outcome)));
      }
    }
  }

  private static ClassLoader loader(String jars) throws IOException {
    if (jars == null) {
      return ClassLoader.getSystemClassLoader();
    }
    List<URL> urls = new ArrayList<>();
    for (String jar : jars.split(":")) {
      urls.add(new File(jar).toURI().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
