package dev.crossfade.it.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code crossfade check-image}, and asserts each time that it leaves no copy behind. */
public final class Checker {
  public final Path work;
  private final List<String> common;

  public Checker(Path directory, String... common) throws IOException {
    work = Files.createDirectories(directory.resolve("work"));
    this.common = List.of(common);
  }

  /** Returns the verdict's line. */
  public String pass(Distribution from, Distribution to, String... options) throws Exception {
    return lastLineOf(run(from, to, options), 0, "PASSED: ");
  }

  public String fail(Distribution from, Distribution to, String... options) throws Exception {
    return lastLineOf(run(from, to, options), 1, "FAILED: ");
  }

  public String notChecked(Distribution from, Distribution to, String... options) throws Exception {
    return lastLineOf(run(from, to, options), 1, "NOT CHECKED: ");
  }

  public Cli run(Distribution from, Distribution to, String... options) throws Exception {
    Cli run = Cli.run(arguments(from, to, options));
    assertThat(work).isEmptyDirectory();
    return run;
  }

  public String[] arguments(Distribution from, Distribution to, String... options) {
    List<String> all =
        new ArrayList<>(
            List.of(
                "check-image", "--from=" + from.home(), "--to=" + to.home(), "--work-dir=" + work));
    all.addAll(common);
    all.addAll(List.of(options));
    return all.toArray(String[]::new);
  }

  public static String lastLineOf(Cli run, int exitCode, String verdict) {
    String last = run.out().lines().reduce("", (first, second) -> second);
    assertThat(last).as(run.out() + run.err()).startsWith(verdict);
    assertThat(run.exitCode()).isEqualTo(exitCode);
    return last;
  }
}
