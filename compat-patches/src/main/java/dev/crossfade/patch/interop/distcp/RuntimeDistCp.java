package dev.crossfade.patch.interop.distcp;

import dev.crossfade.agent.WovenJar;
import dev.crossfade.selector.Names;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.apache.hadoop.util.ClassUtil;
import org.apache.hadoop.util.VersionInfo;
import org.jspecify.annotations.Nullable;

/** Puts the runtime's DistCp ahead of the one that a client of another release has shipped. */
final class RuntimeDistCp {
  private static final String VERSION_FILE =
      "META-INF/maven/org.apache.hadoop/hadoop-distcp/pom.properties";
  private static final String BANDWIDTH = "distcp.map.bandwidth.mb";

  private RuntimeDistCp() {}

  static @Nullable ClassLoader loaderFor(Configuration conf, @Nullable ClassLoader jobLoader)
      throws IOException {
    ClassLoader parent = jobLoader == null ? Job.class.getClassLoader() : jobLoader;
    String runtime = VersionInfo.getVersion();
    String client = otherVersionIn(parent, runtime);
    if (client == null) {
      return jobLoader;
    }
    File jar = find();
    if (jar == null && client.charAt(0) == runtime.charAt(0)) {
      return jobLoader;
    }
    if (jar == null) {
      throw new IOException(
          String.format(
              "Crossfade: DistCp %s cannot run on Hadoop %s, which has no hadoop-distcp jar of its"
                  + " own. Install that, or ask for the client's runtime with -D%s",
              client, runtime, Names.JOB_RUNTIME));
    }
    if (runtime.startsWith("2.")) {
      adaptOptions(conf);
    }
    List<URL> path = new ArrayList<>();
    // It is absent where the agent does the patching.
    URL woven = parent.getResource(WovenJar.TOOLS);
    if (woven != null) {
      path.add(woven);
    }
    path.add(jar.toURI().toURL());
    ClassLoader loader =
        new ApplicationClassLoader(
            path.toArray(new URL[0]), parent, Collections.singletonList("java."));
    // The committer reads the listing by a copy of this, made before the master sets the loader.
    conf.setClassLoader(loader);
    return loader;
  }

  private static @Nullable String otherVersionIn(ClassLoader loader, String runtime)
      throws IOException {
    for (URL file : Collections.list(loader.getResources(VERSION_FILE))) {
      Properties artifact = new Properties();
      try (InputStream in = file.openStream()) {
        artifact.load(in);
      }
      String version = artifact.getProperty("version", runtime);
      if (!minorOf(version).equals(minorOf(runtime))) {
        return version;
      }
    }
    return null;
  }

  private static String minorOf(String version) {
    return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }

  /** Apache keeps it among the tools, and vendors beside MapReduce. */
  private static @Nullable File find() {
    File mapReduce = new File(ClassUtil.findContainingJar(Job.class)).getParentFile();
    for (File directory : new File[] {new File(mapReduce, "../tools/lib"), mapReduce}) {
      String[] names = directory.list();
      for (String name : names == null ? new String[0] : names) {
        if (name.matches("hadoop-distcp-\\d.*(?<!-tests|-sources)\\.jar")) {
          return new File(directory, name);
        }
      }
    }
    return null;
  }

  private static void adaptOptions(Configuration conf) throws IOException {
    if (conf.get("distcp.track.missing.source") != null) {
      throw new IOException("Crossfade: DistCp's -xtrack needs a Hadoop 3 runtime");
    }
    if (conf.get(BANDWIDTH) != null) {
      conf.setInt(BANDWIDTH, (int) Math.ceil(conf.getFloat(BANDWIDTH, 0)));
    }
  }
}
