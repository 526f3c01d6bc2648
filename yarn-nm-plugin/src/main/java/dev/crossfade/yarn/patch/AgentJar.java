package dev.crossfade.yarn.patch;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.runtime.HadoopRuntime;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipOutputStream;

/** The agent's jar as a library, in a loader of its own that leaves nothing in the NodeManager. */
final class AgentJar implements Closeable {
  private final Path jar;
  private final URLClassLoader loader;

  AgentJar(Path jar) throws IOException {
    this.jar = jar;
    this.loader =
        new URLClassLoader(
            new URL[] {jar.toUri().toURL()}, ClassLoader.getSystemClassLoader().getParent());
  }

  /** Writes the runtime's patched classes, and returns the line of outcomes. */
  String weave(HadoopRuntime runtime, List<Path> jars, String off, ZipOutputStream out) {
    try {
      return (String)
          loader
              .loadClass("dev.crossfade.agent.WovenJar")
              .getMethod("write", List.class, String.class, ZipOutputStream.class)
              .invoke(null, jars, off, out);
    } catch (InvocationTargetException e) {
      throw new CrossfadeException(
          String.format(
              "cannot patch %s: %s. %s lists the patches to do without",
              runtime, requireNonNull(e.getCause()).getMessage(), Names.PATCHES_OFF),
          e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new CrossfadeException(Names.AGENT_JAR + ": " + jar + " is not Crossfade's agent", e);
    }
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }
}
