package dev.crossfade.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** The compiled classes of the other modules, for tests that run before anything is packaged. */
public final class Modules {
  /** A build with {@code -Dquick} compiles into a directory of its own. */
  private static final String CLASSES =
      System.getProperty("crossfade.classes", "unchecked-classes");

  private Modules() {}

  /** The module is named by its directory, such as {@code tools/cli}. */
  public static Path classesOf(String module) {
    Path classes = Path.of("..", module, "target", CLASSES).toAbsolutePath().normalize();
    assertThat(classes).isDirectory();
    return classes;
  }

  /** Writes a jar of the module's own classes, without its dependencies, into {@code target}. */
  public static Path jarOf(String module, String name) {
    // Tests run in two JVMs at once.
    Path jar = Path.of("target", "fork-" + System.getProperty("fork", "1"), name).toAbsolutePath();
    jar.toFile().getParentFile().mkdirs();
    String[] arguments = {"c0f", jar.toString(), "-C", classesOf(module).toString(), "."};
    assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments))
        .isZero();
    return jar;
  }
}
