package dev.crossfade.checks.scan.running;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.checks.scan.ClassOrder;
import dev.crossfade.checks.scan.Job;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** Finds a Spark application's own jars in the settings that its client has staged. */
final class SparkStaging {
  private static final String STAGING_KEY = "spark.yarn.stagingDir";
  private static final String CACHED_FILES_KEY = "spark.yarn.cache.filenames";
  private static final String APPLICATION_JAR = "__app__.jar";
  private static final int MAX_SETTINGS_BYTES = 16 << 20;

  private final Configuration conf;
  private final StagedFiles files;

  SparkStaging(Configuration conf, StagedFiles files) {
    this.conf = conf;
    this.files = files;
  }

  void read(ApplicationReport report, Job job) throws IOException {
    Properties spark = settingsIn(archiveOf(report));
    if (isTrue(spark, "spark.executor.userClassPathFirst")) {
      job.order = ClassOrder.JOB_CLASSLOADER;
    } else if (isTrue(spark, "spark.yarn.user.classpath.first")) {
      job.order = ClassOrder.JOB_FIRST;
    }
    job.borrows = isTrue(spark, "spark.yarn.appMasterEnv.CROSSFADE_OLD_LIBRARIES");

    Map<String, Path> byLink = new HashMap<>();
    for (String file : listed(spark, CACHED_FILES_KEY)) {
      URI uri = URI.create(file);
      byLink.put(uri.getFragment(), StagedFiles.pathOf(uri));
    }
    List<String> links = new ArrayList<>(listed(spark, "spark.yarn.user.jar"));
    if (byLink.containsKey(APPLICATION_JAR)) {
      links.add(APPLICATION_JAR);
    } else if (links.isEmpty() && !isTrue(spark, "spark.yarn.isPython")) {
      job.missing.add("its own jar is not staged, as a driver in client mode serves that itself");
    }
    links.addAll(listed(spark, "spark.yarn.secondary.jars"));
    for (String link : links) {
      Path jar = byLink.get(link);
      if (jar == null) {
        job.missing.add(link + " is on the nodes' own disks");
      } else {
        files.addJar(jar, job);
      }
    }
    job.leftOut.add("Spark's own jars. A fault in a library that Spark has too may not occur");
  }

  private FileStatus archiveOf(ApplicationReport report) throws IOException {
    String below = "/.sparkStaging/" + report.getApplicationId() + "/__spark_conf__.zip";
    String homes = conf.getTrimmed("dfs.user.home.dir.prefix", "/user");
    List<Path> places = new ArrayList<>();
    places.add(new Path(homes + "/" + report.getUser() + below));
    for (String base : conf.getTrimmedStrings(STAGING_KEY)) {
      // Spark 3 puts the user's name in between.
      places.add(new Path(base + "/" + report.getUser() + below));
      places.add(new Path(base + below));
    }
    for (Path place : places) {
      Optional<FileStatus> archive = files.find(place);
      if (archive.isPresent()) {
        return archive.get();
      }
    }
    throw new CrossfadeException(
        String.format(
            "there is no %s. The application has ended, or its client sets %s, which you can give"
                + " with -D",
            places.get(0), STAGING_KEY));
  }

  private Properties settingsIn(FileStatus archive) throws IOException {
    Properties settings = new Properties();
    try (ZipFile zip = new ZipFile(files.copyOf(archive).toFile())) {
      // Later releases list the staged files apart from the other settings.
      for (String name : Arrays.asList("__spark_conf__", "__spark_dist_cache__")) {
        ZipEntry entry = zip.getEntry(name + ".properties");
        if (entry != null) {
          try (InputStream in = zip.getInputStream(entry)) {
            byte[] text = Streams.readUpTo(in, MAX_SETTINGS_BYTES);
            settings.load(new StringReader(new String(text, UTF_8)));
          }
        }
      }
    }
    if (!settings.containsKey(CACHED_FILES_KEY)) {
      throw new CrossfadeException(archive.getPath() + " does not list the application's files");
    }
    return settings;
  }

  private static boolean isTrue(Properties spark, String key) {
    return Boolean.parseBoolean(spark.getProperty(key, "").trim());
  }

  private static List<String> listed(Properties spark, String key) {
    return Settings.split(spark.getProperty(key, ""), ",");
  }
}
