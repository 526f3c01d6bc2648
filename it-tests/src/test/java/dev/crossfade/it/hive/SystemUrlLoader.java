package dev.crossfade.it.hive;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;

/** For {@code -Djava.system.class.loader}, as Tez takes that one to be a URLClassLoader. */
public final class SystemUrlLoader extends URLClassLoader {
  public SystemUrlLoader(ClassLoader parent) {
    super(new URL[0], parent);
  }

  /** The JVM calls it for each agent. */
  void appendToClassPathForInstrumentation(String jar) throws IOException {
    addURL(new File(jar).toURI().toURL());
  }
}
