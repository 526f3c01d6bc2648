package dev.crossfade.it.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.SubmittedJob;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * Users' programs, from the {@code engines} resources. They are built as the test runs, as each
 * needs a class path that the tests cannot have: an engine's, or Hadoop 2's.
 */
public final class Sources {
  private Sources() {}

  public static Path file(String name) {
    return resource("/engines/" + name);
  }

  public static Path resource(String path) {
    return Path.of(URI.create(Sources.class.getResource(path).toString()));
  }

  /** Compiles the class of this name for Java 8, and returns a jar of it in the directory. */
  public static Path jar(String name, List<Path> classPath, Path directory) throws IOException {
    return jar(name, List.of(file(name + ".java")), classPath, directory);
  }

  /** The same, for source files from anywhere. */
  public static Path jar(String name, List<Path> sources, List<Path> classPath, Path directory)
      throws IOException {
    Path classes = Files.createDirectories(directory.resolve(name + "-classes"));
    Path jar = directory.resolve(name + ".jar");
    run("javac", "--release", 8, "-proc:none", "-cp", Java.join(classPath), "-d", classes, sources);
    run("jar", "cf", jar, "-C", classes, ".");
    return jar;
  }

  /** Runs a tool of the JDK. */
  public static void run(String tool, Object... words) {
    StringWriter said = new StringWriter();
    PrintWriter out = new PrintWriter(said, true);
    String[] arguments = SubmittedJob.options(words).toArray(String[]::new);
    int exitCode = ToolProvider.findFirst(tool).orElseThrow().run(out, out, arguments);
    assertThat(exitCode).as(said.toString()).isZero();
  }
}
