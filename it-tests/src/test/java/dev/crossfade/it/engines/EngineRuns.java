package dev.crossfade.it.engines;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/** For tests that share a mixed cluster, and compare with what a plain Hadoop 2.7.3 gave before. */
@TestInstance(Lifecycle.PER_CLASS)
public abstract class EngineRuns {
  protected Path directory;
  protected EngineCluster mixed;

  /** Records the outputs to expect. */
  protected abstract void runOnPlainHadoop2(EngineCluster plain) throws Exception;

  /** Changes the mixed cluster before it starts. */
  protected void configure() throws Exception {}

  protected Path javaHome() {
    return Path.of(System.getProperty("java.home"));
  }

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    directory = temporary;
    try (EngineCluster plain = EngineCluster.plain(directory, javaHome())) {
      runOnPlainHadoop2(plain.start());
    }
    mixed = EngineCluster.mixed(directory, javaHome());
    configure();
    mixed.start();
  }

  @AfterAll
  void stop() {
    if (mixed != null) {
      mixed.close();
    }
  }
}
