package dev.crossfade.it.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Hadoops;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The classes that real containers load, to compare with the list that the plugin archives. */
final class LoadedClasses {
  private static final String SHIPPED_LIST = "dev/crossfade/yarn/cds/classes.txt";

  private final Path lists;

  LoadedClasses(Path directory) throws IOException {
    lists = Files.createDirectory(directory.resolve("class-lists"));
  }

  /** Gives a job a reduce, and has each of its containers record its classes. */
  List<String> jobOptions() {
    String record = "=-Xmx256m -XX:DumpLoadedClassList=" + lists + "/$CONTAINER_ID";
    return List.of(
        "-Dmapreduce.job.reduces=1",
        "-Dmapreduce.map.java.opts" + record,
        "-Dmapreduce.reduce.java.opts" + record,
        "-Dyarn.app.mapreduce.am.command-opts" + record);
  }

  /** The lines of a {@code classes.txt} for the jobs so far. */
  Set<String> lines() throws IOException {
    Set<String> loaded = new TreeSet<>();
    for (File list : lists.toFile().listFiles()) {
      Files.readAllLines(list.toPath()).stream()
          .filter(line -> line.matches("[\\w$]+/[\\w$/-]+|@lambda-.*"))
          .filter(line -> !line.contains("dev/crossfade/"))
          .forEach(loaded::add);
    }
    return loaded;
  }

  void assertListed() throws IOException {
    Set<String> loaded = lines();
    Set<String> missing = new TreeSet<>(loaded);
    try (FileSystem plugin = FileSystems.newFileSystem(Hadoops.PLUGIN_JAR)) {
      Files.readAllLines(plugin.getPath(SHIPPED_LIST)).forEach(missing::remove);
    }
    assertThat(loaded).contains("org/apache/hadoop/mapred/YarnChild");
    assertThat(missing.size())
        .as("classes that classes.txt lacks. Run ClassListIT, and copy target/classes.txt over it")
        .isLessThan(loaded.size() / 10);
  }
}
