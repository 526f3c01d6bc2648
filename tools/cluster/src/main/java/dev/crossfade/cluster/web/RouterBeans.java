package dev.crossfade.cluster.web;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.util.StringUtils;

/** The JMX bean that a Router has on every release. Each method asks afresh. */
public final class RouterBeans {
  private final Endpoint web;

  RouterBeans(Endpoint web) {
    this.web = web;
  }

  /** Its host's own name, and its RPC port. */
  public String id() throws IOException {
    return attribute("RouterId").asText();
  }

  String version() throws IOException {
    return attribute("Version").asText().replaceFirst(",.*", "");
  }

  /** The ids of the Routers that have lately sent a heartbeat to its state store. */
  public List<String> routers() throws IOException {
    List<String> ids = new ArrayList<>();
    for (JsonNode router : JsonPages.embedded(attribute("Routers"))) {
      if (!router.path("status").asText().equals("EXPIRED")) {
        ids.add(router.path("address").asText());
      }
    }
    return ids;
  }

  /** Those of the nameservices that it routes to. */
  public Collection<String> blockPools() throws IOException {
    return StringUtils.getTrimmedStringCollection(
        attribute("BlockPoolId").asText().replaceAll("^\\[|]$", ""));
  }

  private JsonNode attribute(String name) throws IOException {
    JsonNode value = web.attribute("Hadoop:service=Router,name=FederationState", name);
    if (!value.isTextual()) {
      throw new IOException("it does not report as a Router");
    }
    return value;
  }
}
