package dev.crossfade.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.speed.OneNode;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin archives what real containers load. {@code target/classes.txt} gets a fresh list. */
@Tag("extended")
class ClassListIT {
  private static final Path SHIPPED =
      Path.of("../yarn-nm-plugin/src/main/resources/dev/crossfade/yarn/sharing/classes.txt");

  @Test
  void theListIsCurrent(@TempDir Path directory) throws Exception {
    Path lists = Files.createDirectory(directory.resolve("lists"));
    String record = "=-Xmx256m -XX:DumpLoadedClassList=" + lists + "/$CONTAINER_ID";
    for (List<String> pair : List.of(List.of("2.7.3", "3.3.6"), List.of("2.10.2", "3.4.1"))) {
      List<Distribution> hadoops = pair.stream().map(Hadoops::release).toList();
      PluginInstaller plugin =
          new PluginInstaller(Hadoops.PLUGIN_JAR, hadoops.get(0), hadoops.get(1));
      try (OneNode cluster =
          new OneNode(directory.resolve(pair.get(0)), hadoops.get(0), Optional.of(plugin))) {
        for (Distribution client : hadoops) {
          cluster.run(
              client,
              1,
              "-Dmapreduce.job.reduces=1",
              "-Dmapreduce.map.java.opts" + record,
              "-Dmapreduce.reduce.java.opts" + record,
              "-Dyarn.app.mapreduce.am.command-opts" + record);
        }
      }
    }
    Set<String> loaded = new TreeSet<>();
    for (File list : lists.toFile().listFiles()) {
      Files.readAllLines(list.toPath()).stream()
          .filter(line -> line.matches("[\\w$]+/[\\w$/-]+|@lambda-.*"))
          .filter(line -> !line.matches(".*dev/crossfade/.*"))
          .forEach(loaded::add);
    }
    Files.write(Path.of("target/classes.txt"), loaded);

    Set<String> missing = new TreeSet<>(loaded);
    Files.readAllLines(SHIPPED).forEach(missing::remove);
    assertThat(loaded).contains("org/apache/hadoop/mapred/YarnChild");
    assertThat(missing.size()).isLessThan(loaded.size() / 10);
  }
}
