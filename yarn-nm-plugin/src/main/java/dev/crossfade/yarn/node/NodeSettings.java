package dev.crossfade.yarn.node;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.libraries.OldLibraries;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.StateDirectory;
import java.io.File;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** A NodeManager's Crossfade settings, all checked at once so that a bad one stops it at start. */
public final class NodeSettings {
  private static final List<String> KEYS =
      Arrays.asList(
          Names.RUNTIMES,
          Names.DEFAULT_RUNTIME,
          Names.RULES,
          Names.UNPINNED_RUNTIME,
          Names.STATE_DIR,
          Names.OBSERVE_ONLY,
          Names.LAUNCH_TIMEOUT,
          Names.PIN_GRACE_PERIOD,
          Names.AGENT_JAR,
          Names.PATCHES_OFF,
          Names.ARCHIVES_OFF,
          Names.OLD_LIBRARIES_OFF,
          Names.OLD_LIBRARIES_DIR,
          Names.RECORD_INTERVAL,
          Names.RECORD_RETENTION,
          Names.GUARD_OFF);

  /** Properties under the same prefix that are not the plugin's to read. */
  private static final Pattern FOREIGN_KEY =
      Pattern.compile("crossfade\\.((job|internal|hdfs|datanode)\\..*|formats)");

  public final Runtimes runtimes;
  public final Policy localPolicy;

  /** A runtime's name, or {@link Runtimes#FAIL}. */
  public final String unpinnedRuntime;

  public final boolean observeOnly;
  public final Duration launchTimeout;
  public final Duration pinGracePeriod;
  public final Optional<Path> agentJar;

  /** The ids of the patches that containers do without. */
  public final String patchesOff;

  public final boolean archivesOff;

  /** What the node can lend. An application that already borrows gets them even if they are off. */
  public final Optional<OldLibraries> oldLibraries;

  /** The Hadoop 2 whose libraries new applications may borrow. */
  public final Optional<HadoopVersion> offeredLibraries;

  public final Duration recordInterval;
  public final Duration recordRetention;
  public final boolean guardOff;

  /** Tells this NodeManager from all others, and is the same after a restart. */
  public final String nodeKey;

  public NodeSettings(Configuration conf, Map<String, String> daemonEnvironment) {
    Settings settings = new Settings(conf);
    refuseMisspeltKeys(settings);
    runtimes = Runtimes.from(settings, daemonEnvironment);
    localPolicy = Policy.local(settings);
    Set<String> names = runtimes.names();
    unpinnedRuntime =
        settings
            .parse(
                Names.UNPINNED_RUNTIME,
                name -> name.equals(Runtimes.FAIL) ? name : Runtimes.requireKnown(name, names))
            .orElse(runtimes.oldestFirst().get(0).name());
    observeOnly = settings.flag(Names.OBSERVE_ONLY);
    launchTimeout = settings.duration(Names.LAUNCH_TIMEOUT, Duration.ofMinutes(5));
    pinGracePeriod = settings.duration(Names.PIN_GRACE_PERIOD, Duration.ofMinutes(10));
    agentJar =
        Optional.ofNullable(
            settings
                .parse(Names.AGENT_JAR, NodeSettings::readableFile)
                .orElseGet(NodeSettings::agentBesidePlugin));
    patchesOff = conf.getTrimmed(Names.PATCHES_OFF, "");
    archivesOff = settings.flag(Names.ARCHIVES_OFF);
    Optional<OldLibraries> kept =
        settings.parse(Names.OLD_LIBRARIES_DIR, NodeSettings::keptLibraries);
    oldLibraries = kept.isPresent() ? kept : librariesOfOldest(runtimes);
    boolean librariesOff = settings.flag(Names.OLD_LIBRARIES_OFF);
    offeredLibraries = oldLibraries.filter(any -> !librariesOff).map(OldLibraries::version);
    recordInterval = settings.duration(Names.RECORD_INTERVAL, Duration.ofSeconds(10));
    recordRetention = settings.duration(Names.RECORD_RETENTION, Duration.ofDays(180));
    guardOff = settings.flag(Names.GUARD_OFF);
    String place = NetUtils.getHostname() + conf.get(YarnConfiguration.NM_LOCAL_DIRS);
    nodeKey = UUID.nameUUIDFromBytes(place.getBytes(StandardCharsets.UTF_8)).toString();
    StateDirectory.locationIn(conf);
  }

  private static OldLibraries keptLibraries(String path) {
    if (!path.startsWith("/")) {
      throw new CrossfadeException(Printable.quote(path) + " is not an absolute path");
    }
    return OldLibraries.keptIn(Paths.get(path));
  }

  private static Optional<OldLibraries> librariesOfOldest(Runtimes runtimes) {
    return Optional.of(runtimes.oldestFirst().get(0))
        .filter(runtime -> runtime.version().line() == 2)
        .map(OldLibraries::of);
  }

  private static Path readableFile(String path) {
    if (!new File(path).isFile() || !new File(path).canRead()) {
      throw new CrossfadeException(Printable.quote(path) + " is not a readable file");
    }
    return Paths.get(path);
  }

  private static @Nullable Path agentBesidePlugin() {
    Path jar = pluginJar().resolveSibling("crossfade-agent.jar");
    return Files.exists(jar) ? jar : null;
  }

  public static Path pluginJar() {
    return Paths.get(
        URI.create(
            NodeSettings.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** Ignoring {@code crossfade.observe_only} would turn a trial into the real thing. */
  private static void refuseMisspeltKeys(Settings settings) {
    for (String key : settings.keys()) {
      if (!KEYS.contains(key)
          && !FOREIGN_KEY.matcher(key).matches()
          && !Runtimes.isRuntimeKey(key, settings)) {
        throw new CrossfadeException(
            String.format(
                "%s is not a Crossfade setting. The settings are %s. Each runtime has %sNAME.home,"
                    + " and may also have java-home, conf-dir, classpath, native-dir and java-opts"
                    + " under the same prefix",
                Printable.line(key), String.join(", ", KEYS), Names.RUNTIME_PREFIX));
      }
    }
  }

  /** The same as a runtime, which is empty for {@link Runtimes#FAIL}. */
  public Optional<HadoopRuntime> runtimeOfUnpinned() {
    return Optional.of(unpinnedRuntime).filter(Runtimes::isName).map(runtimes::get);
  }
}
