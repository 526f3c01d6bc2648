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
import java.util.Optional;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** The agent's jar as a library, in a loader of its own that leaves nothing in the NodeManager. */
final class InProcessWeaver implements Closeable {
  private final Optional<Path> jar;
  private @Nullable URLClassLoader loader;

  /** It opens the jar only if it has to weave, and fails then if there is none. */
  InProcessWeaver(Optional<Path> jar) {
    this.jar = jar;
  }

  /** Writes the runtime's patched classes, and returns the line of outcomes. */
  String weave(HadoopRuntime runtime, List<Path> jars, String off, ZipOutputStream out)
      throws IOException {
    try {
      return (String)
          loader()
              .loadClass("dev.crossfade.agent.WovenJar")
              .getMethod("write", List.class, String.class, ZipOutputStream.class)
              .invoke(null, jars, off, out);
    } catch (InvocationTargetException e) {
      throw new CrossfadeException(
          String.format(
              "cannot patch %s: %s. To run without a patch, add its id to %s",
              runtime, requireNonNull(e.getCause()).getMessage(), Names.PATCHES_OFF),
          e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new CrossfadeException(
          Names.AGENT_JAR + " names a jar that is not Crossfade's agent", e);
    }
  }

  private URLClassLoader loader() throws IOException {
    if (loader == null) {
      Path file =
          jar.orElseThrow(
              () ->
                  new IOException(
                      Names.AGENT_JAR
                          + "  has changed since the NodeManager started, and its earlier content"
                          + " cannot be written to any local directory"));
      loader =
          new URLClassLoader(
              new URL[] {file.toUri().toURL()}, ClassLoader.getSystemClassLoader().getParent());
    }
    return loader;
  }

  @Override
  public void close() throws IOException {
    if (loader != null) {
      loader.close();
    }
  }
}
