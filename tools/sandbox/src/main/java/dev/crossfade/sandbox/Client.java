package dev.crossfade.sandbox;

import dev.crossfade.cluster.home.Distribution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A stock Hadoop client of one version, pointed at a sandbox. */
public final class Client {
  /**
   * The file in the sandbox's directory that holds the clients' Kerberos ticket, if there is one.
   */
  public static final String TICKET_CACHE = "tickets";

  private final Sandbox sandbox;
  private final Distribution distribution;
  private final List<Path> jars = new ArrayList<>();
  private final List<String> javaOptions = new ArrayList<>();

  Client(Sandbox sandbox, Distribution distribution) {
    this.sandbox = sandbox;
    this.distribution = distribution;
  }

  public Client addJar(Path jar) {
    jars.add(jar);
    return this;
  }

  public Client addJavaOption(String option) {
    javaOptions.add(option);
    return this;
  }

  /** Starts a main class, as {@code hadoop CLASS ARGUMENTS} does. */
  public JavaProcess run(String mainClass, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(javaOptions);
    command.add(mainClass);
    Collections.addAll(command, arguments);
    Path logs = Files.createDirectories(sandbox.directory().resolve("clients"));
    Path log = Files.createTempFile(logs, distribution.version() + "-", ".log");
    return sandbox
        .jvms()
        .start(distribution, sandbox.confDirectory(), jars, command, log, Collections.emptyMap());
  }
}
