package dev.crossfade.it.checks;

import dev.crossfade.checks.doctor.Finding;
import dev.crossfade.cluster.conf.SiteXml;
import dev.crossfade.sandbox.LevelDb;
import dev.crossfade.selector.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes configuration directories for the checks to read. */
public final class SiteFiles {
  /** The defaults that a careful site pins at their Hadoop 2 values. */
  public static final Map<String, String> PINNED =
      properties(
          """
          dfs.datanode.address=0.0.0.0:50010
          dfs.datanode.http.address=0.0.0.0:50075
          dfs.datanode.ipc.address=0.0.0.0:50020
          dfs.image.transfer.bandwidthPerSec=0
          dfs.namenode.acls.enabled=false
          dfs.namenode.fs-limits.max-blocks-per-file=1048576
          mapreduce.map.memory.mb=1024
          mapreduce.reduce.memory.mb=1024
          yarn.dispatcher.print-events-info.threshold=1000000
          yarn.resourcemanager.max-completed-applications=10000
          yarn.scheduler.maximum-allocation-vcores=32
          """);

  private SiteFiles() {}

  /** Reads {@code KEY=VALUE} pairs, between line breaks or semicolons. */
  public static Map<String, String> properties(String text) {
    Map<String, String> properties = new LinkedHashMap<>();
    for (String pair : Settings.split(text, "[\n;]")) {
      properties.put(pair.split("=", 2)[0], pair.split("=", 2)[1]);
    }
    return properties;
  }

  /** Puts each property into its site file. One with an empty value is left out. */
  public static Path write(Path directory, Map<String, String> properties) throws IOException {
    for (String file :
        List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml")) {
      Map<String, String> own = new TreeMap<>(properties);
      own.entrySet()
          .removeIf(
              entry -> entry.getValue().isEmpty() || !Finding.fileOf(entry.getKey()).equals(file));
      writeFile(directory.resolve(file), SiteXml.of(own));
    }
    return directory;
  }

  public static void writeFile(Path file, String body) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(
        file,
        "<configuration xmlns:xi=\"http://www.w3.org/2001/XInclude\">\n"
            + body
            + "</configuration>\n");
  }

  /** Lets the daemons of a trial open their state stores on this machine. */
  public static void addLevelDb(Path directory) throws IOException {
    for (Path jar : LevelDb.jars()) {
      Files.writeString(
          directory.resolve("yarn-env.sh"),
          "YARN_USER_CLASSPATH+=:%s YARN_USER_CLASSPATH_FIRST=true\n".formatted(jar),
          StandardOpenOption.APPEND);
    }
  }

  /** Writes the scripts of an installed site. */
  public static void writeScripts(Path directory, Path pluginJar, Path agentJar)
      throws IOException {
    Files.writeString(
        directory.resolve("hadoop-env.sh"),
        """
        for name in HDFS_{NAMENODE,SECONDARYNAMENODE,DATANODE}_OPTS MAPRED_HISTORYSERVER_OPTS \\
            YARN_{RESOURCEMANAGER,NODEMANAGER}_OPTS; do export "$name=%s ${!name}"; done
        HADOOP_SECURITY_LOGGER=INFO,RFAS
        """
            .formatted("-javaagent:" + agentJar));
    Files.writeString(
        directory.resolve("yarn-env.sh"), "YARN_USER_CLASSPATH=%s\n".formatted(pluginJar));
  }
}
