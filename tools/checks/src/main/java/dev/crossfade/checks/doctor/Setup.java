package dev.crossfade.checks.doctor;

import dev.crossfade.checks.conf.Release;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.conf.Setting;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** One Hadoop with the directory that its daemons use. */
final class Setup {
  final HadoopHome home;
  final Release release;
  final ConfDirectory directory;
  final EffectiveSettings conf;
  final Map<String, String> overrides;
  final EnvScripts scripts;
  final StartCommands commands;

  Setup(HadoopHome home, Release release, ConfDirectory directory, Map<String, String> overrides)
      throws IOException {
    this.home = home;
    this.release = release;
    this.directory = directory;
    Map<String, Setting> settings = new HashMap<>(release.read(directory).all());
    overrides.forEach(
        (key, value) ->
            release
                .renames()
                .getOrDefault(key, Collections.singletonList(key))
                .forEach(
                    name -> settings.put(name, new Setting(value, "the command line", false))));
    this.conf = new EffectiveSettings(settings);
    this.overrides = overrides;
    this.scripts = new EnvScripts(directory.path(), home);
    this.commands = new StartCommands(this);
  }

  boolean isHadoop2() {
    return home.version().line() == 2;
  }

  boolean usesKerberos() {
    return conf.text("hadoop.security.authentication").equalsIgnoreCase("kerberos");
  }

  @Override
  public String toString() {
    return release.toString();
  }
}
