package dev.crossfade.checks.scan.running;

import static org.apache.hadoop.mapreduce.MRJobConfig.CACHE_FILES;
import static org.apache.hadoop.mapreduce.MRJobConfig.CLASSPATH_ARCHIVES;
import static org.apache.hadoop.mapreduce.MRJobConfig.CLASSPATH_FILES;
import static org.apache.hadoop.mapreduce.MRJobConfig.JAR;

import dev.crossfade.checks.scan.ClassOrder;
import dev.crossfade.checks.scan.Job;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.JobXml;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.util.MRApps;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** Finds a MapReduce job's class path in its {@code job.xml}. */
final class MapReduceStaging {
  private static final Set<String> KEYS =
      new HashSet<>(
          Arrays.asList(
              JAR,
              CACHE_FILES,
              CLASSPATH_FILES,
              CLASSPATH_ARCHIVES,
              ClassOrder.JOB_FIRST_KEY,
              ClassOrder.JOB_CLASSLOADER_KEY));

  private final Configuration conf;
  private final StagedFiles files;

  /** By path alone, as a client lists a file once with its file system and once without. */
  private final Map<String, Path> jars = new LinkedHashMap<>();

  MapReduceStaging(Configuration conf, StagedFiles files) {
    this.conf = conf;
    this.files = files;
  }

  void read(ApplicationReport report, Job job) throws IOException {
    FileStatus jobFile = jobFileOf(report);
    JobXml xml;
    try (InputStream in = files.open(jobFile)) {
      xml = JobXml.read(in, jobFile.getLen(), KEYS);
    }
    if (xml.isTrue(ClassOrder.JOB_CLASSLOADER_KEY)) {
      job.order = ClassOrder.JOB_CLASSLOADER;
    } else if (xml.isTrue(ClassOrder.JOB_FIRST_KEY)) {
      job.order = ClassOrder.JOB_FIRST;
    }
    job.borrows =
        xml.oldLibraries().map(Settings::parseFlag).orElse(xml.hadoop2Client().isPresent());

    xml.valueOf(JAR).map(Path::new).ifPresent(this::add);
    // A task has every jar in its working directory on its class path, so also those of -files.
    for (String file : listed(xml, CACHE_FILES)) {
      URI uri = URI.create(file);
      if (StagedFiles.isJar(uri.getFragment() == null ? uri.getPath() : uri.getFragment())) {
        add(StagedFiles.pathOf(uri));
      }
    }
    // Hadoop 3 lists its -libjars only here by name.
    for (String key : Arrays.asList(CLASSPATH_FILES, CLASSPATH_ARCHIVES)) {
      for (String file : listed(xml, key)) {
        Path path = new Path(file.replaceFirst("#[^/]*$", ""));
        if (StagedFiles.isJar(path.getName()) || path.getName().endsWith(".zip")) {
          add(path);
        } else if (key.equals(CLASSPATH_ARCHIVES)) {
          job.missing.add(file + " is on its class path, and is not a jar");
        }
      }
    }
    // A path with no file system is on that of the staging directory.
    jars.values().forEach(jar -> files.addJar(new Path(jobFile.getPath(), jar), job));
  }

  private FileStatus jobFileOf(ApplicationReport report) throws IOException {
    String id = report.getApplicationId().toString().replaceFirst("application", "job");
    Path directory = new Path(MRApps.getStagingAreaDir(conf, report.getUser()), id);
    Path path = new Path(directory, MRJobConfig.JOB_CONF_FILE);
    return files
        .find(path)
        .orElseThrow(
            () ->
                new CrossfadeException(
                    String.format(
                        "there is no %s. The job has ended, or its client has another %s, which"
                            + " you can give with -D",
                        path, MRJobConfig.MR_AM_STAGING_DIR)));
  }

  private static List<String> listed(JobXml xml, String key) {
    return Settings.split(xml.valueOf(key).orElse(""), ",");
  }

  private void add(Path jar) {
    jars.putIfAbsent(jar.toUri().getPath(), jar);
  }
}
