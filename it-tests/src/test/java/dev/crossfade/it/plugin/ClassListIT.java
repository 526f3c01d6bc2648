package dev.crossfade.it.plugin;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.speed.OneNode;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin archives what real containers load. {@code target/classes.txt} gets a fresh list. */
@Tag("extended")
class ClassListIT {
  @Test
  void theListIsCurrent(@TempDir Path directory) throws Exception {
    LoadedClasses loaded = new LoadedClasses(directory);
    for (List<String> pair : List.of(List.of("2.7.3", "3.3.6"), List.of("2.10.2", "3.4.1"))) {
      List<Distribution> hadoops = pair.stream().map(Hadoops::release).toList();
      PluginInstaller plugin =
          new PluginInstaller(Hadoops.PLUGIN_JAR, hadoops.get(0), hadoops.get(1));
      try (OneNode cluster =
          new OneNode(directory.resolve(pair.get(0)), hadoops.get(0), Optional.of(plugin))) {
        for (Distribution client : hadoops) {
          cluster.run(client, 1, loaded.jobOptions());
        }
      }
    }
    Files.write(Path.of("target/classes.txt"), loaded.lines());

    loaded.assertListed();
  }
}
