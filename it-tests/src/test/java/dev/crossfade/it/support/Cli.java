package dev.crossfade.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.sandbox.ClassArchive;
import dev.crossfade.sandbox.Daemon;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One run of the distribution's {@code bin/crossfade}, as its own process. */
public record Cli(int exitCode, String out, String err) {
  public static Cli run(String... arguments) throws Exception {
    return run(command(arguments));
  }

  public static Cli run(ProcessBuilder command) throws Exception {
    Path err = Files.createTempFile("crossfade-", ".err");
    try {
      Process process = command.redirectError(err.toFile()).start();
      process.getOutputStream().close();
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Cli(process.waitFor(), out, Files.readString(err));
    } finally {
      Files.delete(err);
    }
  }

  public static ProcessBuilder command(String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(Hadoops.DISTRIBUTION.resolve("bin/crossfade").toString());
    builder.command().addAll(List.of(arguments));
    builder.environment().remove("HADOOP_CONF_DIR");
    String archives = System.getProperty(ClassArchive.DIRECTORY);
    if (archives != null && builder.command().contains("rehearse")) {
      builder.environment().put("CROSSFADE_OPTS", "-D" + ClassArchive.DIRECTORY + "=" + archives);
    }
    return builder;
  }

  /** Runs {@code crossfade policy} against the configuration of a NodeManager. */
  public static Cli policy(Daemon node, String... arguments) throws Exception {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.add(0, "policy");
    all.addAll(List.of("--conf", node.confDirectory().toString()));
    return run(all.toArray(String[]::new));
  }

  public String succeed() {
    assertThat(exitCode).as(out + err).isZero();
    return out;
  }

  /** Asserts a failure that is a message, not a stack trace, and returns it. */
  public String fail() {
    assertThat(exitCode).as(out + err).isEqualTo(1);
    assertThat(err).startsWith("crossfade: ").doesNotContain("\tat ");
    return err;
  }
}
