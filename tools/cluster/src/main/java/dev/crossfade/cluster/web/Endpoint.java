package dev.crossfade.cluster.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.conf.Setting;
import dev.crossfade.selector.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;

/** One daemon's web server. Each method asks it afresh. */
public final class Endpoint {
  private final Web web;
  private final URI root;

  public Endpoint(Web web, URI root) {
    this.web = web;
    this.root = root;
  }

  public JsonNode get(String path) throws IOException {
    return web.get(root.resolve(path));
  }

  public String text(String path) throws IOException {
    try (InputStream in = web.read(root.resolve(path))) {
      return new String(Streams.readUpTo(in, Web.MAX_ANSWER_BYTES), UTF_8);
    }
  }

  /** An answer of any length, with its headers. The caller closes its stream. */
  public URLConnection request(String path) throws IOException {
    return web.request(root.resolve(path));
  }

  /** The JMX beans whose names match a pattern. */
  public JsonNode beans(String pattern) throws IOException {
    return get("/jmx?qry=" + URLEncoder.encode(pattern, UTF_8.name())).path("beans");
  }

  /** The bean, or a missing node. */
  public JsonNode bean(String name) throws IOException {
    return beans(name).path(0);
  }

  /** One attribute, which spares the daemon the work of the bean's others. */
  public JsonNode attribute(String bean, String attribute) throws IOException {
    return get("/jmx?get=" + URLEncoder.encode(bean + "::" + attribute, UTF_8.name()))
        .path("beans")
        .path(0)
        .path(attribute);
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

  /** The host and port. */
  @Override
  public String toString() {
    return root.getAuthority();
  }
}
