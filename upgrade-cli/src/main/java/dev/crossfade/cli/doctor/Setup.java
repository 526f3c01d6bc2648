package dev.crossfade.cli.doctor;

import dev.crossfade.cli.conf.Effective;
import dev.crossfade.cli.conf.Release;
import dev.crossfade.cli.conf.Setting;
import dev.crossfade.cli.conf.SiteFolder;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** One Hadoop with the folder that its daemons use. */
final class Setup {
  final HadoopHome home;
  final Release release;
  final SiteFolder folder;
  final Effective conf;
  final EnvScripts scripts;

  Setup(HadoopHome home, Release release, SiteFolder folder, Map<String, String> overrides)
      throws IOException {
    this.home = home;
    this.release = release;
    this.folder = folder;
    Map<String, Setting> settings = new HashMap<>(release.read(folder).all());
    overrides.forEach(
        (key, value) ->
            release
                .renames()
                .getOrDefault(key, Collections.singletonList(key))
                .forEach(
                    name -> settings.put(name, new Setting(value, "the command line", false))));
    this.conf = new Effective(settings);
    this.scripts = new EnvScripts(folder.path(), home);
  }

  boolean isHadoop2() {
    return home.version().line() == 2;
  }

  @Override
  public String toString() {
    return release.toString();
  }
}
