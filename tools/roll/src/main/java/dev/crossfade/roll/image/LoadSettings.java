package dev.crossfade.roll.image;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;

/**
 * The configuration directory of a loader. Of the site's settings it gets only those that change
 * how an image loads or is saved. None of them names a directory, a host or a key provider, so a
 * loader cannot reach the real storage, the JournalNodes or the KMS.
 */
final class LoadSettings {
  private static final String KEYS =
      String.join(
          "|",
          "crossfade\\.(formats|hdfs\\..*)",
          "dfs\\.image\\.(compress|compression\\.codec|parallel\\..*)",
          "io\\.compression\\.codec.*",
          "dfs\\.replication(\\.max)?",
          "dfs\\.storage\\.(policy\\.enabled|default\\.policy)",
          "dfs\\.quota\\.by\\.storage\\.type\\.enabled",
          "dfs\\.namenode\\.(acls\\.enabled|posix\\.acl\\..*|xattrs\\.enabled|fs-limits\\..*)",
          "dfs\\.namenode\\.(snapshot\\..*|ec\\..*|replication\\.min|accesstime\\.precision)",
          "dfs\\.namenode\\.(max\\.op\\.size|max\\.objects|name\\.cache\\.threshold)",
          "dfs\\.namenode\\.(caching\\.enabled|quota\\.init-threads)");

  private LoadSettings() {}

  static void write(Configuration site, Path directory) throws IOException {
    Files.createDirectories(directory);
    Configuration kept = new Configuration(false);
    site.getValByRegex("^(" + KEYS + ")$").forEach(kept::set);
    // Both files, as some vendors' jars hold site files of their own.
    for (String name : Arrays.asList("core-site.xml", "hdfs-site.xml")) {
      try (OutputStream out = Files.newOutputStream(directory.resolve(name))) {
        kept.writeXml(out);
      }
    }
    Files.write(
        directory.resolve("log4j.properties"),
        Arrays.asList(
            "log4j.rootLogger=WARN,out",
            "log4j.appender.out=org.apache.log4j.ConsoleAppender",
            "log4j.appender.out.layout=org.apache.log4j.PatternLayout",
            "log4j.appender.out.layout.ConversionPattern=%p %m%n"));
  }
}
