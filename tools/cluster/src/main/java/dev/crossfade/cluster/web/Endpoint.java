package dev.crossfade.cluster.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.conf.Setting;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Streams;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One daemon's web server. Each method asks it afresh. */
public final class Endpoint {
  private static final int ANONYMOUS_MILLIS = 5_000;
  private static final Pattern COMMON_JAR =
      Pattern.compile("hadoop-common-(\\d[\\w.-]*?)(-tests)?\\.jar");

  private final PageSource source;
  private final URI root;

  public Endpoint(Web web, URI root) {
    this((PageSource) web::request, root);
  }

  private Endpoint(PageSource source, URI root) {
    this.source = source;
    this.root = root;
  }

  /**
   * Over plain HTTP with no proxy and no login, so it needs and changes nothing of Hadoop's in this
   * JVM.
   */
  public static Endpoint anonymous(String address) {
    return new Endpoint(Endpoint::requestAnonymously, URI.create("http://" + address + "/"));
  }

  private static URLConnection requestAnonymously(URI page) throws IOException {
    URLConnection connection = page.toURL().openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout(ANONYMOUS_MILLIS);
    connection.setReadTimeout(ANONYMOUS_MILLIS);
    connection.setRequestProperty("Accept", "application/json");
    return connection;
  }

  public JsonNode get(String path) throws IOException {
    try (InputStream in = request(path).getInputStream()) {
      return JsonPages.parse(in, root.resolve(path).getPath());
    }
  }

  public String text(String path) throws IOException {
    try (InputStream in = request(path).getInputStream()) {
      return new String(Streams.readUpTo(in, JsonPages.MAX_ANSWER_BYTES), UTF_8);
    }
  }

  /** An answer of any length, with its headers. The caller closes its stream. */
  public URLConnection request(String path) throws IOException {
    return source.request(root.resolve(path));
  }

  /** The JMX beans whose names match a pattern. */
  public JsonNode beans(String pattern) throws IOException {
    return get("/jmx?qry=" + URLEncoder.encode(pattern, UTF_8.name())).path("beans");
  }

  /** The bean, or a missing node. */
  public JsonNode bean(String name) throws IOException {
    return beans(name).path(0);
  }

  /** One attribute, which spares the daemon the work of the others. Missing if it is null. */
  public JsonNode attribute(String bean, String attribute) throws IOException {
    return get("/jmx?get=" + URLEncoder.encode(bean + "::" + attribute, UTF_8.name()))
        .path("beans")
        .path(0)
        .path(attribute);
  }

  public NameNodeBeans asNameNode() {
    return new NameNodeBeans(this);
  }

  public ResourceManagerPages asResourceManager() {
    return new ResourceManagerPages(this);
  }

  public RouterBeans asRouter() {
    return new RouterBeans(this);
  }

  /** The Hadoop release of a daemon with this role, or nothing if it does not tell yet. */
  public String version(Role role) throws IOException {
    switch (role) {
      case NAME_NODE:
        return asNameNode().version();
      case SECONDARY_NAME_NODE:
        return bean("Hadoop:service=SecondaryNameNode,name=SecondaryNameNodeInfo")
            .path("SoftwareVersion")
            .asText();
      case ROUTER:
        return asRouter().version();
      case RESOURCE_MANAGER:
        return asResourceManager().info().path("hadoopVersion").asText();
      case HISTORY_SERVER:
        return get("/ws/v1/history/info").at("/historyInfo/hadoopVersion").asText();
      default:
        // 2.7's JournalNode has no bean with its version.
        Matcher jar = COMMON_JAR.matcher(jvm("ClassPath").asText());
        if (!jar.find()) {
          throw new IOException("its class path does not tell its version");
        }
        return jar.group(1);
    }
  }

  /** An attribute of its JVM, such as {@code StartTime}. */
  public JsonNode jvm(String attribute) throws IOException {
    return attribute("java.lang:type=Runtime", attribute);
  }

  /** The directory that Hadoop's scripts gave it for its log, if they did. The last one counts. */
  public Optional<String> logDirectory() throws IOException {
    Optional<String> directory = Optional.empty();
    for (JsonNode option : jvm("InputArguments")) {
      if (option.asText().startsWith("-Dhadoop.log.dir=")) {
        directory = Optional.of(option.asText().replaceFirst(".*?=", ""));
      }
    }
    return directory;
  }

  /** The agent's lists of patches, or a missing node if the daemon has no agent. */
  public JsonNode patches() throws IOException {
    return bean("Crossfade:name=Patches");
  }

  public boolean hasAgent() throws IOException {
    return !patches().isMissingNode();
  }

  /** What the agent has found in the daemon's storage, or a missing node. */
  public JsonNode storage() throws IOException {
    return bean("Crossfade:name=Storage");
  }

  /** What the daemon runs with, expanded by the daemon itself. */
  public EffectiveSettings settings() throws IOException {
    // 2.7 goes by the parameter, and later releases by the request's header.
    JsonNode properties = get("/conf?format=json").path("properties");
    if (!properties.isArray()) {
      throw new IOException("/conf is not a Hadoop daemon's configuration");
    }
    Map<String, Setting> settings = new HashMap<>();
    for (JsonNode property : properties) {
      if (property.hasNonNull("value")) {
        settings.put(
            property.path("key").asText(),
            new Setting(
                property.path("value").asText(),
                property.path("resource").asText(),
                property.path("isFinal").asBoolean()));
      }
    }
    return new EffectiveSettings(settings);
  }

  /** Whether a Hadoop 3 daemon is set to write its own formats. This fetches only that setting. */
  public boolean isCommitted() throws IOException {
    JsonNode value;
    try {
      value = get("/conf?name=" + Names.FORMATS).at("/property/value");
    } catch (FileNotFoundException notSet) {
      return false;
    }
    if (!value.isTextual()) {
      throw new IOException("/conf is not a Hadoop 3 daemon's configuration");
    }
    return EffectiveSettings.isCommit(value.asText());
  }

  public boolean isPlainHttp() {
    return root.getScheme().equals("http");
  }

  /** The host and port. */
  @Override
  public String toString() {
    return root.getAuthority();
  }
}
