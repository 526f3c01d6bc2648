package dev.crossfade.it.speed;

import static java.util.stream.Collectors.joining;

import dev.crossfade.it.checks.SiteFiles;
import dev.crossfade.it.clients.Scan;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jars;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times the commands that read only files. */
class FileCommandsBenchmark {
  private static final List<Integer> PROPERTIES = List.of(100, 2_000, 20_000);

  private final Commands commands = new Commands(new Figures("file-commands"));

  @TempDir private Path directory;

  @Test
  void run() throws Exception {
    List<String> homes = List.of("--home=" + Hadoops.OLD.home(), "--home=" + Hadoops.NEW.home());
    commands.time("--version", "rossfade", "--version");
    commands.time("patches", "applied", "patches", homes.get(1));
    commands.time(
        "diff, by properties",
        "site.key.1",
        PROPERTIES,
        count -> List.of("diff", site(count, "a"), site(count, "b"), homes));
    commands.time(
        "doctor --offline, by properties",
        "nm-port",
        PROPERTIES,
        count ->
            List.of(
                "doctor", "--offline", "--ignore=daemon-start", "--conf", site(count, "a"), homes));

    Map<String, Path> jars = jars();
    List<String> sizes = List.copyOf(jars.keySet());
    commands.time(
        "scan", "classesChecked", sizes, size -> List.of("scan", "--json", jars.get(size)));
    commands.time(
        "patch-jar",
        "hive-version",
        sizes,
        size -> List.of("patch-jar", jars.get(size), new FreshPath(directory)));
  }

  /** Another each time that it is written out, as the command overwrites nothing. */
  private record FreshPath(Path directory) {
    @Override
    public String toString() {
      return directory.resolve(UUID.randomUUID() + ".jar").toString();
    }
  }

  private Path site(int properties, String value) throws IOException {
    Path site = directory.resolve(value + properties);
    SiteFiles.writeFile(
        site.resolve("core-site.xml"),
        IntStream.range(0, properties)
            .mapToObj(
                i ->
                    "<property><name>site.key.%d</name><value>${hadoop.tmp.dir}/%s</value></property>\n"
                        .formatted(i, value))
            .collect(joining()));
    return site;
  }

  /** Hive's shims, all of Hive, and Hive with Spark SQL. */
  private Map<String, Path> jars() throws IOException {
    Path shims =
        Jars.of("org.apache.hive.shims:hive-shims-common:1.2.1").without("*").resolve().get(0);
    Path hive = Jars.of("org.apache.hive:hive-exec:1.2.1").without("*").resolve().get(0);
    List<Path> parts = new ArrayList<>(List.of(hive));
    parts.addAll(
        Jars.of("org.apache.spark:spark-sql_2.12:3.3.3")
            .without("org.rocksdb", "org.apache.hadoop")
            .resolve());
    Map<String, byte[]> classes = new HashMap<>();
    for (Path jar : parts) {
      addClasses(jar, classes);
    }
    Map<String, Path> bySize = new LinkedHashMap<>();
    for (Path jar : List.of(shims, hive, Scan.jar(directory.resolve("all.jar"), classes))) {
      bySize.put("%.1f MB".formatted(Files.size(jar) / 1e6), jar);
    }
    return bySize;
  }

  private static void addClasses(Path jar, Map<String, byte[]> classes) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().endsWith(".class")) {
          try (InputStream in = zip.getInputStream(entry)) {
            classes.putIfAbsent(entry.getName(), in.readAllBytes());
          }
        }
      }
    }
  }
}
