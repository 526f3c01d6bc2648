package dev.crossfade.it.monitoring;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The {@code /jmx} and REST replies of one release's daemons, and the names in them. */
final class Replies {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern OF_THIS_CLUSTER =
      Pattern.compile(
          "(?<=Port|ipc\\.|Activity-|Channel-).*?\\d{4,5}|(?<=State-)[0-9a-f-]{36}|(?<=Volume-).*"
              + "|(?<=application|container|job|task|attempt)_[\\w]+");

  /** Other keys are data, such as a node's address or a directory. */
  private static final Pattern FIELD = Pattern.compile("[@A-Za-z][\\w.]*");

  private final ObjectNode bySource = JSON.createObjectNode();
  private final List<String> saidByPlugins = new ArrayList<>();

  /** Reads all of Hadoop's beans, these pages, and what the site's plugins have logged. */
  void read(Daemon daemon, String... pages) throws IOException {
    readAs(daemon.role().title(), daemon, pages);
  }

  void readAs(String title, Daemon daemon, String... pages) throws IOException {
    String prefix = title + " ";
    saidByPlugins.addAll(SitePlugins.linesIn(daemon.log()));
    for (JsonNode bean : daemon.web().beans("Hadoop:*")) {
      String name = bean.path("name").asText().replaceFirst("Hadoop:service=[^,]*,name=", "");
      add(prefix + name, bean);
    }
    for (String page : pages) {
      add(prefix + page, daemon.web().get(page));
    }
  }

  private void add(String source, JsonNode reply) {
    bySource.set(OF_THIS_CLUSTER.matcher(source).replaceAll("*"), reply);
  }

  /** The reply of a bean or a page, such as {@code NameNode FSNamesystem}. */
  JsonNode of(String source) {
    return bySource.path(source);
  }

  boolean has(String daemon) {
    return bySource.has(daemon + " JvmMetrics");
  }

  List<String> saidByPlugins() {
    return saidByPlugins;
  }

  /** Each as {@code DAEMON SOURCE PATH TYPE}. A field of another type breaks its readers too. */
  Set<String> names() {
    Set<String> names = new TreeSet<>();
    bySource.properties().forEach(reply -> collect(reply.getKey(), "", reply.getValue(), names));
    return names;
  }

  private static void collect(String source, String path, JsonNode value, Set<String> names) {
    if (value.isObject()) {
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        String key = FIELD.matcher(field.getKey()).matches() ? field.getKey() : "*";
        collect(source, path.isEmpty() ? key : path + "." + key, field.getValue(), names);
      }
    } else if (value.isArray()) {
      value.forEach(element -> collect(source, path + "[]", element, names));
    } else if (value.asText().matches("\\[?\\{\".*") && !path.matches(".*(PerUser|Summary)")) {
      collect(source, path, parse(value.asText()), names);
    } else if (!value.isNull()) {
      names.add(source + " " + path + " " + value.getNodeType());
    }
  }

  /** Many attributes are JSON in a string. */
  private static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new AssertionError(text, e);
    }
  }

  /** For whoever looks into a failure. */
  Replies savedIn(Path directory) throws IOException {
    JSON.writerWithDefaultPrettyPrinter()
        .writeValue(directory.resolve("replies.json").toFile(), bySource);
    return this;
  }
}
