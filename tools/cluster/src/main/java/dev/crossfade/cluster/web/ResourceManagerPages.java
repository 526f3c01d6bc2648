package dev.crossfade.cluster.web;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** A ResourceManager's REST resources and JMX beans. Each method asks afresh. */
public final class ResourceManagerPages {
  private static final String BEANS = "Hadoop:service=ResourceManager,name=";

  private final Endpoint web;

  ResourceManagerPages(Endpoint web) {
    this.web = web;
  }

  public JsonNode info() throws IOException {
    return web.get("/ws/v1/cluster/info").path("clusterInfo");
  }

  /** {@code ACTIVE} or {@code STANDBY} once it has started. Its web server answers before that. */
  public String state() throws IOException {
    JsonNode info = info();
    return info.path(info.path("state").asText().equals("STARTED") ? "haState" : "state").asText();
  }

  /**
   * The registered NodeManagers, or a missing node if it does not list them. This is not the REST
   * list, which fails on stock Hadoop 3 while a 2.7 node is registered.
   */
  public JsonNode nodeManagers() throws IOException {
    return JsonPages.embedded(web.attribute(BEANS + "RMNMInfo", "LiveNodeManagers"));
  }

  /** The web address in an entry of {@link #nodeManagers}. */
  public static String addressOf(JsonNode nodeManager) {
    return nodeManager.path("NodeHTTPAddress").asText();
  }

  public int lostNodeManagers() throws IOException {
    return web.bean(BEANS + "ClusterMetrics").path("NumLostNMs").asInt();
  }

  public long runningApplications() throws IOException {
    return web.get("/ws/v1/cluster/metrics").at("/clusterMetrics/appsRunning").asLong();
  }

  /** Those that have finished between two times, of the last 10,000 that it keeps by default. */
  public JsonNode finishedApplications(long from, long to) throws IOException {
    return web.get(
            "/ws/v1/cluster/apps?states=FINISHED,FAILED,KILLED&finishedTimeBegin="
                + from
                + "&finishedTimeEnd="
                + to)
        .at("/apps/app");
  }
}
