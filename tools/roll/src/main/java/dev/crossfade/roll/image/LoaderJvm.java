package dev.crossfade.roll.image;

import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.roll.image.loader.LoaderFiles;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** How one side of a check runs. */
public final class LoaderJvm {
  /** Up to this heap, a load is over before the optimizing compiler or more threads would pay. */
  private static final long SHORT_RUN_HEAP = 384L << 20;

  private final HadoopHome home;
  private final Path javaHome;

  /** What follows {@code -javaagent:}, or null for a stock Hadoop. */
  final @Nullable String agent;

  /** Site files of its own, or null for the NameNode's settings. */
  final @Nullable Configuration settings;

  public LoaderJvm(
      HadoopHome home, Path javaHome, @Nullable String agent, @Nullable Configuration settings) {
    this.home = home;
    this.javaHome = javaHome;
    this.agent = agent;
    this.settings = settings;
  }

  LoaderJvm with(@Nullable String otherAgent, Configuration otherSettings) {
    return new LoaderJvm(home, javaHome, otherAgent, otherSettings);
  }

  HadoopVersion version() {
    return home.version();
  }

  /** The command that runs the loader in a directory, with the configuration in another. */
  ProcessBuilder command(Path directory, Path conf, long heapBytes) throws IOException {
    List<String> classPath = new ArrayList<>();
    classPath.add(conf.toString());
    classPath.add(OwnJars.jarOf(LoaderFiles.class).toString());
    classPath.addAll(home.classPath());

    ProcessBuilder builder = new ProcessBuilder(javaHome.resolve("bin/java").toString());
    List<String> command = builder.command();
    command.add("-Xmx" + (heapBytes >> 20) + "m");
    // Hadoop would take it for a bad image or a bad disk, and go on.
    command.add("-XX:+ExitOnOutOfMemoryError");
    command.addAll(
        heapBytes <= SHORT_RUN_HEAP
            ? Arrays.asList("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
            : Arrays.asList("-XX:+UseParallelGC", "-XX:NewRatio=4"));
    // Java 8 skips the options for modules.
    command.add("-XX:+IgnoreUnrecognizedVMOptions");
    command.addAll(Arrays.asList(Jdk.ADD_OPENS.split(" ", -1)));
    command.add("-XX:-UsePerfData");
    command.add("-Dfile.encoding=UTF-8");
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(directory.resolve("tmp")));
    command.add("-Djava.library.path=" + home.root().resolve("lib/native"));
    if (agent != null) {
      command.add("-javaagent:" + agent);
    }
    command.addAll(Arrays.asList("-cp", String.join(":", classPath)));
    command.add("dev.crossfade.roll.image.loader.ImageLoader");
    // Hadoop's and Java's variables lead to the real cluster, and to its credentials.
    builder.environment().keySet().retainAll(Arrays.asList("PATH", "LD_LIBRARY_PATH"));
    builder.environment().put("LANG", "C.UTF-8");
    // For the agent. On the command line, monitoring would take it for a real NameNode.
    builder.environment().put("JAVA_TOOL_OPTIONS", "-Dproc_namenode");
    return builder.directory(directory.toFile());
  }

  @Override
  public String toString() {
    return (agent == null
        ? "stock Hadoop " + version()
        : "Hadoop " + version() + " with the agent");
  }
}
