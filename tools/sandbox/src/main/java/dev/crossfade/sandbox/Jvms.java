package dev.crossfade.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.sandbox.agent.LoopbackAgent;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Starts the JVMs of one sandbox, with what Hadoop's own scripts would give them. */
public final class Jvms {
  /** The file in the sandbox's directory where every JVM, containers too, looks for its realm. */
  public static final String KERBEROS_SETTINGS = "krb5.conf";

  /** Where daemons and clients record the classes that they load, for a {@link ClassArchive}. */
  private static final @Nullable String CLASS_LISTS =
      System.getProperty("crossfade.sandbox.class-lists");

  /** What Hadoop 2.7 to 3.4 reach into. Java 8 ignores the variable that carries them. */
  private static final List<String> OPENED_PACKAGES =
      Arrays.asList(
          "java.base/java.lang",
          "java.base/java.lang.reflect",
          "java.base/java.io",
          "java.base/java.net",
          "java.base/java.nio",
          "java.base/java.util",
          "java.base/sun.nio.ch",
          "java.base/sun.net.dns",
          "java.base/sun.net.util",
          "java.base/jdk.internal.ref",
          "java.security.jgss/sun.security.jgss",
          "java.security.jgss/sun.security.krb5");

  private final SandboxProcesses processes;
  private final Map<String, String> environment = new LinkedHashMap<>();

  Jvms(Path directory, SandboxProcesses processes) throws IOException {
    this.processes = processes;
    environment.putAll(optionVariables(directory));
    environment.put(
        "PATH",
        installKill(directory) + ":" + System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
    environment.put("LANG", "C.UTF-8");
    environment.put("KRB5CCNAME", directory.resolve(Client.TICKET_CACHE).toString());
  }

  /** Returns a directory with a {@code kill} that guards the system's. The script says why. */
  private static Path installKill(Path directory) throws IOException {
    Path programs = Files.createDirectories(directory.resolve("bin"));
    try (InputStream script = Jvms.class.getResourceAsStream("bin/kill")) {
      Files.copy(script, programs.resolve("kill"), StandardCopyOption.REPLACE_EXISTING);
    }
    Files.setPosixFilePermissions(
        programs.resolve("kill"), PosixFilePermissions.fromString("rwxr-xr-x"));
    // On a noexec mount, the search would fall through to the system's kill.
    if (!Files.isExecutable(programs.resolve("kill"))) {
      throw new SandboxException(
          "Programs cannot run from " + directory + ". Choose another directory");
    }
    return programs;
  }

  /** The variables that make a JVM small, quick to start, open to Hadoop and bound to loopback. */
  private static Map<String, String> optionVariables(Path directory) throws IOException {
    // A copy, because these variables cannot hold a path with a space.
    Path agent = directory.resolve("loopback-agent.jar");
    Files.copy(OwnJars.jarOf(LoopbackAgent.class), agent, StandardCopyOption.REPLACE_EXISTING);
    Map<String, String> variables = new LinkedHashMap<>();
    variables.put(
        "JAVA_TOOL_OPTIONS",
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.net.preferIPv4Stack=true"
            // The host's own file would name a real KDC.
            + " -Djava.security.krb5.conf="
            + directory.resolve(KERBEROS_SETTINGS)
            + " -javaagent:"
            + agent);
    variables.put(
        "JDK_JAVA_OPTIONS",
        OPENED_PACKAGES.stream()
            .map(name -> "--add-opens=" + name + "=ALL-UNNAMED")
            .collect(joining(" ")));
    return variables;
  }

  /** The arguments are those of {@code java}: its options, the main class, and that class's. */
  JavaProcess start(
      Distribution hadoop,
      Path confDirectory,
      List<Path> jars,
      List<String> arguments,
      Path log,
      Map<String, String> variables)
      throws IOException {
    List<Path> aheadOfHadoop = new ArrayList<>(jars);
    aheadOfHadoop.add(0, confDirectory);
    List<String> classPath = new ArrayList<>();
    aheadOfHadoop.forEach(entry -> classPath.add(entry.toString()));
    classPath.addAll(hadoop.classPath());

    List<String> command = new ArrayList<>();
    command.add(hadoop.javaHome().resolve("bin/java").toString());
    command.add("-Xmx512m");
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(log.resolveSibling("tmp")));
    Path workingDirectory = requireNonNull(log.getParent());
    Optional<ClassArchive> archive = ClassArchive.find(hadoop.javaHome(), hadoop, aheadOfHadoop);
    if (archive.isPresent()) {
      workingDirectory = Files.createTempDirectory(workingDirectory, "jvm-");
      command.addAll(archive.get().optionsIn(workingDirectory, aheadOfHadoop));
    }
    if (CLASS_LISTS != null) {
      command.add("-XX:DumpLoadedClassList=" + CLASS_LISTS + "/" + UUID.randomUUID());
    }
    command.addAll(arguments);

    ProcessBuilder builder = prepare(command, hadoop, confDirectory, log, variables);
    builder.environment().put("CLASSPATH", String.join(":", classPath));
    return new JavaProcess(processes.start(builder.directory(workingDirectory.toFile())), log);
  }

  /** Runs a script of that Hadoop's home, such as {@code bin/yarn}, which becomes the JVM. */
  JavaProcess startScript(
      Distribution hadoop,
      Path confDirectory,
      List<Path> jars,
      List<String> words,
      Path log,
      Map<String, String> variables)
      throws IOException {
    List<String> command = new ArrayList<>(words);
    command.set(0, hadoop.home().resolve(words.get(0)).toString());
    File directory = requireNonNull(log.getParent()).toFile();
    ProcessBuilder builder = prepare(command, hadoop, confDirectory, log, variables);
    Map<String, String> own = builder.environment();
    own.put("HADOOP_CLASSPATH", jars.stream().map(Path::toString).collect(joining(":")));
    own.put("HADOOP_USER_CLASSPATH_FIRST", "true");
    own.put("HADOOP_LOG_DIR", directory.getPath());
    own.put("HADOOP_PID_DIR", directory.getPath());
    return new JavaProcess(processes.start(builder.directory(directory)), log);
  }

  private ProcessBuilder prepare(
      List<String> command,
      Distribution hadoop,
      Path confDirectory,
      Path log,
      Map<String, String> variables) {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    // The user's own HADOOP_CONF_DIR and its kin point at a real cluster.
    builder.environment().clear();
    builder.environment().putAll(environment);
    builder.environment().put("JAVA_HOME", hadoop.javaHome().toString());
    builder.environment().putAll(hadoop.homeVariables());
    builder.environment().putAll(variables);
    builder.environment().put("HADOOP_CONF_DIR", confDirectory.toString());
    return builder;
  }
}
