package dev.crossfade.agent;

import static net.bytebuddy.matcher.ElementMatchers.named;

import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.ClassFileLocator;

/**
 * An agent in which some patches change nothing. The real one lets no daemon do without a format
 * patch, and a test must still show the fault that each of them fixes.
 */
public final class PartialAgent {
  private PartialAgent() {}

  /**
   * Writes such a copy of the agent's jar into a directory, and returns the JVM's option for it.
   */
  public static String without(String ids, Path agentJar, Path directory) throws IOException {
    Path copy = Files.createTempDirectory(directory, "agent").resolve(agentJar.getFileName());
    try (FileSystem zip = FileSystems.newFileSystem(Files.copy(agentJar, copy))) {
      Path file = zip.getPath(Patch.class.getName().replace('.', '/') + ".class");
      Files.write(
          file,
          new ByteBuddy()
              .decorate(
                  Patch.class,
                  ClassFileLocator.Simple.of(Patch.class.getName(), Files.readAllBytes(file)))
              .visit(
                  Advice.withCustomMapping()
                      .bind(Ids.class, "," + String.join(",", Patches.idsIn(ids)) + ",")
                      .to(NoChanges.class)
                      .on(named("changes")))
              .make()
              .getBytes());
    }
    return "-javaagent:" + copy;
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface Ids {}

  static final class NoChanges {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Patch patch,
        @Ids String ids,
        @Advice.Return(readOnly = false) List<Change> changes) {
      if (ids.contains(",".concat(patch.id()).concat(","))) {
        changes = Collections.emptyList();
      }
    }
  }
}
