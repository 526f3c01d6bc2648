package dev.crossfade.checks.diff;

import static dev.crossfade.cluster.message.UsageException.require;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.checks.conf.ReadValue;
import dev.crossfade.checks.conf.Release;
import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.conf.Setting;
import dev.crossfade.cluster.message.UsageException;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** One of the two things that are compared. */
final class Side {
  final String label;
  final Release release;
  final EffectiveSettings conf;

  /** The files that a daemon has loaded. Null for a directory, of which all are read. */
  private final @Nullable Set<String> loadedFiles;

  /** False for a daemon of another release than the one at hand. */
  final boolean runsRelease;

  private Side(
      String label, Release release, EffectiveSettings conf, @Nullable Set<String> loadedFiles) {
    this.label = label;
    this.release = release;
    this.conf = conf;
    this.loadedFiles = loadedFiles;
    this.runsRelease = loadedFiles == null || release.hasDefaultsOf(conf);
  }

  static boolean isDaemon(String given) {
    return given.startsWith("http://") || given.startsWith("https://");
  }

  static Side of(String given, ClientSettings client, Release release) throws IOException {
    if (!isDaemon(given)) {
      ConfDirectory directory = ConfDirectory.at(Paths.get(given));
      return new Side(directory + " on " + release, release, release.read(directory), null);
    }
    URI address;
    try {
      address = new URI(given).parseServerAuthority();
    } catch (URISyntaxException e) {
      throw new UsageException(
          "A daemon's address must have the form http://HOST:PORT: " + e.getReason());
    }
    require(address.getUserInfo() == null, "A daemon's address takes no user or password");
    try (Web web = new Web(client.isGiven() ? client.connect() : new Configuration())) {
      return of(new Endpoint(web, address), release);
    }
  }

  private static Side of(Endpoint daemon, Release release) {
    EffectiveSettings served;
    try {
      served = daemon.settings();
    } catch (IOException e) {
      throw new CrossfadeException(
          "cannot read the daemon at " + daemon + ": " + Printable.withoutTrace(e), e);
    }
    // A daemon lists a key under the name that its own version has for it.
    Map<String, Setting> current = new HashMap<>(served.all());
    release
        .renames()
        .forEach(
            (key, names) -> {
              Setting setting = current.remove(key);
              if (setting != null) {
                names.forEach(
                    name ->
                        current.merge(name, setting, (own, old) -> own.isDefault() ? old : own));
              }
            });
    Set<String> files = served.all().values().stream().map(Side::fileOf).collect(toSet());
    return new Side("the daemon at " + daemon, release, new EffectiveSettings(current), files);
  }

  ReadValue read(String key, Setting setting) {
    return new ReadValue(runsRelease ? release : null, key, setting);
  }

  /** False where the setting is from a file that this daemon has no use for. */
  boolean couldHave(Setting setting) {
    return loadedFiles == null
        || !setting.source().endsWith(".xml")
        || loadedFiles.contains(fileOf(setting));
  }

  private static String fileOf(Setting setting) {
    return setting.source().replace("-default.", "-site.");
  }

  /** Whether this Hadoop has a use for the key, as far as anything in its jars suggests. */
  boolean mayRead(String key) {
    return release.uses().mayRead(key) || release.defaultsName(key);
  }
}
