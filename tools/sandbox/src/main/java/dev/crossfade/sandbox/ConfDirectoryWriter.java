package dev.crossfade.sandbox;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes settings as a Hadoop configuration directory. */
final class ConfDirectoryWriter {
  private static final List<String> SITES =
      Arrays.asList("core", "hdfs", "yarn", "mapred", "capacity-scheduler");
  private static final List<String> LOGGING =
      Arrays.asList(
          "log4j.rootLogger=INFO,console",
          "log4j.appender.console=org.apache.log4j.ConsoleAppender",
          "log4j.appender.console.target=System.err",
          "log4j.appender.console.layout=org.apache.log4j.PatternLayout",
          "log4j.appender.console.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n");

  private ConfDirectoryWriter() {}

  static Path write(Path directory, Map<String, String> settings) throws IOException {
    Files.createDirectories(directory);
    Set<String> sites = new HashSet<>(SITES);
    settings.keySet().forEach(key -> sites.add(siteOf(key)));
    for (String site : sites) {
      Map<String, String> own = new TreeMap<>(settings);
      own.keySet().removeIf(key -> !siteOf(key).equals(site));
      writeSite(directory.resolve(site + (site.contains("-") ? ".xml" : "-site.xml")), own);
    }
    Files.write(directory.resolve("log4j.properties"), LOGGING);
    // Hadoop's Maven jars lack the HDFS web pages, and the daemons insist on their directories.
    for (String webapp : Arrays.asList("hdfs", "datanode", "journal", "router", "static")) {
      Files.createDirectories(directory.resolve("webapps").resolve(webapp));
    }
    return directory;
  }

  /** Each default file loads just before its site file, and would override an earlier one. */
  private static String siteOf(String key) {
    if (key.startsWith("yarn.scheduler.capacity.")) {
      return "capacity-scheduler";
    }
    if (key.matches("ssl\\.(server|client)\\..*")) {
      return key.startsWith("ssl.server.") ? "ssl-server" : "ssl-client";
    }
    if (key.startsWith("mapreduce.") || key.startsWith("yarn.app.mapreduce.")) {
      return "mapred";
    }
    if (key.matches("crossfade\\.(formats|hdfs\\..*|datanode\\..*)")) {
      return "core";
    }
    if (key.startsWith("yarn.") || key.startsWith("crossfade.")) {
      return "yarn";
    }
    return key.startsWith("dfs.") ? "hdfs" : "core";
  }

  private static void writeSite(Path file, Map<String, String> settings) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      XMLStreamWriter xml = XMLOutputFactory.newFactory().createXMLStreamWriter(out);
      xml.writeStartElement("configuration");
      for (Map.Entry<String, String> setting : settings.entrySet()) {
        xml.writeCharacters("\n  ");
        xml.writeStartElement("property");
        writeElement(xml, "name", setting.getKey());
        writeElement(xml, "value", setting.getValue());
        xml.writeEndElement();
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException e) {
      throw new IOException("Cannot write " + file, e);
    }
  }

  private static void writeElement(XMLStreamWriter xml, String name, String text)
      throws XMLStreamException {
    xml.writeStartElement(name);
    xml.writeCharacters(text);
    xml.writeEndElement();
  }
}
