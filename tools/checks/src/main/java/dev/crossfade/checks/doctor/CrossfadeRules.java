package dev.crossfade.checks.doctor;

import static java.util.Objects.requireNonNull;

import dev.crossfade.cluster.conf.Setting;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.patch.common.OldRelease;
import dev.crossfade.patch.extras.datanode.TrashSetting;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Settings;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Whether Crossfade's own settings are valid, and in the files that their daemons read. */
final class CrossfadeRules {
  /** The settings that are not the plugin's. */
  static final List<String> DAEMON_KEYS =
      Arrays.asList(Names.FORMATS, OldRelease.KEY, Names.TRASH_LIMIT);

  private final Site site;
  private final Setup setup;
  private final Findings findings;

  CrossfadeRules(Site site, Setup setup, Findings findings) {
    this.site = site;
    this.setup = setup;
    this.findings = findings;
  }

  void check(Path pluginJar) throws IOException {
    Configuration conf = setup.conf.toConfiguration();
    if (!setup.conf.text(Names.RUNTIMES).isEmpty()) {
      checkAsThePluginDoes(conf, pluginJar);
    }
    try {
      Formats.areOld(conf);
      if (!OldRelease.is27(conf) && site.canDowngradeTo27()) {
        findings.add(
            Finding.set(
                FindingType.WAY_BACK,
                "HDFS would be kept fit for 2.10, and the old Hadoop is 2.7.",
                OldRelease.KEY,
                "2.7"));
      }
      TrashSetting.check(setup.conf.text(Names.TRASH_LIMIT));
    } catch (IllegalArgumentException e) {
      refused(e);
    }
    for (String key : new Settings(conf).keys()) {
      if (DAEMON_KEYS.contains(key)) {
        checkPlace(key);
      } else if (key.matches("crossfade\\.(hdfs|datanode)\\..*")) {
        findings.add(
            Finding.of(
                FindingType.BAD_SETTING,
                key + " is not a Crossfade setting, and has no effect.",
                "HDFS's settings are " + String.join(", ", DAEMON_KEYS) + "."));
      }
    }
  }

  /** The plugin's jar is made for a NodeManager's class path, and is not on this command's. */
  private void checkAsThePluginDoes(Configuration conf, Path pluginJar) throws IOException {
    try (URLClassLoader plugin =
        new URLClassLoader(new URL[] {pluginJar.toUri().toURL()}, getClass().getClassLoader())) {
      plugin
          .loadClass("dev.crossfade.yarn.node.NodeSettings")
          .getConstructor(Configuration.class, Map.class)
          .newInstance(conf, setup.scripts.of(Role.NODE_MANAGER));
    } catch (InvocationTargetException e) {
      refused(requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new CrossfadeException(pluginJar + " is not this release's plugin: " + e, e);
    }
  }

  private void refused(Throwable refusal) {
    findings.add(
        Finding.of(
            FindingType.BAD_SETTING,
            "A daemon will not start: " + refusal.getMessage() + ".",
            "Correct that in " + setup.directory + "."));
  }

  /** HDFS does not read YARN's site file, nor YARN HDFS's. */
  private void checkPlace(String key) throws IOException {
    Setting setting = requireNonNull(setup.conf.all().get(key));
    Configuration seen =
        key.equals(Names.FORMATS)
            ? setup.directory.only("core-site.xml")
            : setup.directory.only("core-site.xml", "hdfs-site.xml");
    if (setting.source().endsWith(".xml")
        && !seen.getTrimmed(key, "").equals(setup.conf.text(key))) {
      findings.add(
          Finding.set(
              FindingType.MISPLACED_SETTING,
              String.format(
                  "%s is in %s, which some of the daemons that need it do not read.",
                  key, setting.source()),
              key,
              setup.conf.text(key)));
    }
  }
}
