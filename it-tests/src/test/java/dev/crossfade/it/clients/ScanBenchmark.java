package dev.crossfade.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Jars;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times the scan of a jar with all of Spark SQL and Hive in it, against only inflating that jar.
 */
class ScanBenchmark {
  private static final int ROUNDS = 2;

  @Test
  void run(@TempDir Path folder) throws Exception {
    Map<String, byte[]> entries = new HashMap<>();
    for (Path jar :
        Jars.of("org.apache.spark:spark-sql_2.12:3.3.3").without("org.rocksdb").resolve()) {
      readClasses(jar, entries::putIfAbsent);
    }
    readClasses(
        Jars.of("org.apache.hive:hive-exec:1.2.1").without("*").resolve().get(0),
        entries::putIfAbsent);
    Path job = Scan.jar(folder.resolve("job.jar"), entries);
    entries.clear();

    double inflating = Double.MAX_VALUE;
    double scanning = Double.MAX_VALUE;
    int classes = 0;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      readClasses(job, (name, bytes) -> {});
      long inflated = System.nanoTime();
      classes = Scan.of(job).json().get("classesChecked").asInt();
      inflating = Math.min(inflating, (inflated - start) / 1e9);
      scanning = Math.min(scanning, (System.nanoTime() - inflated) / 1e9);
    }

    assertThat(Files.size(job)).isGreaterThan(100_000_000);
    String report =
        String.format(
            Locale.ROOT,
            "%d MB, %d classes checked: scan %.1f s, inflating alone %.1f s, %.1fx%n",
            Files.size(job) / 1_000_000,
            classes,
            scanning,
            inflating,
            scanning / inflating);
    Files.writeString(Path.of("target/scan-benchmark.txt"), report);
    System.out.print(report);
  }

  private static void readClasses(Path jar, BiConsumer<String, byte[]> action) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().endsWith(".class")) {
          try (InputStream in = zip.getInputStream(entry)) {
            action.accept(entry.getName(), in.readAllBytes());
          }
        }
      }
    }
  }
}
