package dev.crossfade.roll.rehearsal;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.roll.Roll;
import dev.crossfade.sandbox.LibHadoop;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.SandboxException;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.Jdk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Starts a cluster in a sandbox, rehearses an upgrade on it, and stops it. */
public final class RehearsalRunner {
  /** What a rehearsal may do beyond a plain upgrade. */
  public enum Feature {
    HA,
    DOWNGRADE,
    SECURE,
    /** Only starts the cluster, and waits for an interrupt. */
    MANUAL,
    WITHOUT_CROSSFADE
  }

  private final Distribution older;
  private final Distribution newer;
  private final Set<Feature> features;
  private final Optional<PluginInstaller> plugin;

  public RehearsalRunner(Distribution older, Distribution newer, Set<Feature> features)
      throws IOException {
    boolean secure = features.contains(Feature.SECURE);
    this.older = secure ? LibHadoop.addTo(older) : older;
    this.newer = secure ? LibHadoop.addTo(newer) : newer;
    this.features = features;
    this.plugin =
        features.contains(Feature.WITHOUT_CROSSFADE)
            ? Optional.empty()
            : Optional.of(PluginInstaller.ofThisDistribution(this.older, this.newer));
  }

  /** The cluster's data and logs go into the directory, and stay there. */
  public RehearsalResult run(
      Path directory, Consumer<String> progress, Roll.ReportWriter reportWriter)
      throws IOException {
    try (Sandbox sandbox = Sandbox.in(directory);
        RehearsalCluster cluster = new RehearsalCluster(sandbox, older, newer, plugin)) {
      progress.accept("Logs are in " + sandbox.directory());
      progress.accept(
          "Starting Hadoop "
              + older
              + " on Java "
              + Jdk.at(older.javaHome()).release()
              + (plugin.isPresent() ? ", with" : ", without")
              + " Crossfade");
      cluster.start(features.contains(Feature.HA), features.contains(Feature.SECURE));
      if (features.contains(Feature.MANUAL)) {
        progress.accept("Ready. In another shell: " + cluster.hint());
        cluster.awaitInterrupt();
      }
      if (features.contains(Feature.SECURE)) {
        cluster.logIn();
      }
      return new Rehearsal(cluster, progress)
          .run(features.contains(Feature.DOWNGRADE), reportWriter);
    } catch (SandboxException e) {
      throw new CrossfadeException(String.valueOf(e.getMessage()), e);
    }
  }
}
