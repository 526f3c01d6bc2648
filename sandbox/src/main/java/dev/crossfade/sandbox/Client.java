package dev.crossfade.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A stock Hadoop client of one version, pointed at a sandbox. */
public final class Client {
  private final Sandbox sandbox;
  private final Distribution distribution;
  private final List<Path> jars = new ArrayList<>();

  Client(Sandbox sandbox, Distribution distribution) {
    this.sandbox = sandbox;
    this.distribution = distribution;
  }

  public Client addJar(Path jar) {
    jars.add(jar);
    return this;
  }

  /** Starts a main class, as {@code hadoop CLASS ARGUMENTS} does. */
  public JavaProcess run(String mainClass, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(Arrays.asList(arguments));
    command.add(0, mainClass);
    Path logs = Files.createDirectories(sandbox.folder().resolve("clients"));
    Path log = Files.createTempFile(logs, distribution.version() + "-", ".log");
    return sandbox.jvms().start(distribution, sandbox.confFolder(), jars, command, log);
  }
}
