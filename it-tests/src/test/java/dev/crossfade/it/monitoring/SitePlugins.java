package dev.crossfade.it.monitoring;

import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The plugins of the resource {@code SitePlugins.java}, built against Hadoop 2.7. */
public final class SitePlugins {
  private static final String MARK = "plugin: ";

  private SitePlugins() {}

  public static Path build(Path directory) throws IOException {
    return Sources.jar("SitePlugins", Java.jarsOf(Hadoops.OLD.home()), directory);
  }

  /** What the plugins have printed. */
  static List<String> linesIn(String output) {
    return output
        .lines()
        .filter(line -> line.startsWith(MARK))
        .map(line -> line.substring(MARK.length()))
        .sorted()
        .toList();
  }
}
