package dev.crossfade.cluster.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Master;
import java.io.IOException;

/** A NameNode's JMX beans. Each method asks afresh, and for no more than it returns. */
public final class NameNodeBeans {
  private static final String BEANS = "Hadoop:service=NameNode,name=";
  private static final String INFO = BEANS + "NameNodeInfo";

  private final Endpoint web;

  NameNodeBeans(Endpoint web) {
    this.web = web;
  }

  /** Such as {@code active} or {@code standby}. Empty while it loads its image. */
  public String state() throws IOException {
    return web.attribute(BEANS + "NameNodeStatus", "State").asText();
  }

  public String blockPool() throws IOException {
    return web.attribute(INFO, "BlockPoolId").asText();
  }

  public boolean isActive() throws IOException {
    return state().equals("active");
  }

  String version() throws IOException {
    return web.attribute(INFO, "SoftwareVersion").asText();
  }

  /** The whole {@code NameNodeInfo} bean. */
  public JsonNode info() throws IOException {
    return web.bean(INFO);
  }

  /**
   * The same, or throws if this is not that NameNode. A Router has these beans too, and a NameNode
   * on a Router's host answers on the default port.
   */
  public JsonNode infoAs(Master nameNode) throws IOException {
    JsonNode info = info();
    if (info.path("modelerType").asText().contains(".federation.")) {
      throw new IOException("it is a Router, and not a NameNode");
    }
    String served = web.attribute(BEANS + "NameNodeStatus", "HostAndPort").asText();
    if (!nameNode.nameService.isEmpty()
        && !served.isEmpty()
        && !Addresses.portOf(served).equals(Addresses.portOf(nameNode.address))) {
      throw new IOException("it is the NameNode at " + served + ", and not at " + nameNode.address);
    }
    return info;
  }

  /** Why it is in safe mode, or nothing if it is not. */
  public String safeMode() throws IOException {
    JsonNode reason = web.attribute(INFO, "Safemode");
    if (reason.isMissingNode()) {
      throw new IOException("it has not loaded its namespace yet");
    }
    return reason.asText();
  }

  /**
   * How far it has come with its start, or nothing once that is complete. In safe mode only blocks
   * count, and only up to their total, as a standby goes on loading edits for ever.
   */
  public String startupProgress() throws IOException {
    JsonNode bean = web.bean(BEANS + "StartupProgress");
    if (bean.path("PercentComplete").asDouble(1) >= 1) {
      return "";
    }
    if (bean.path("SafeModeElapsedTime").asLong() > 0) {
      long total = bean.path("SafeModeTotal").asLong();
      return Math.min(total, bean.path("SafeModeCount").asLong())
          + " of "
          + total
          + " blocks reported";
    }
    return bean.path("LoadingFsImageCount").asLong()
        + " entries of its image and "
        + bean.path("LoadingEditsCount").asLong()
        + " edits loaded, and "
        + bean.path("SavingCheckpointCount").asLong()
        + " entries saved";
  }

  /** By {@code host:port} of their data transfer. */
  public JsonNode liveNodes() throws IOException {
    return JsonPages.embedded(web.attribute(INFO, "LiveNodes"));
  }

  /** The same, from the result of {@link #info}. */
  public static JsonNode liveNodesIn(JsonNode info) throws IOException {
    return JsonPages.embedded(info.path("LiveNodes"));
  }

  public static JsonNode deadNodesIn(JsonNode info) throws IOException {
    return JsonPages.embedded(info.path("DeadNodes"));
  }

  /** One entry for each place where it writes edits. */
  public JsonNode journals() throws IOException {
    return JsonPages.embedded(web.attribute(INFO, "NameJournalStatus"));
  }

  /** A null node if no rolling upgrade is open. */
  public JsonNode rollingUpgrade() throws IOException {
    // Asked for alone, an attribute that is null cannot be told from one that is missing.
    return info().path("RollingUpgradeStatus");
  }

  public long missingBlocks() throws IOException {
    return web.attribute(INFO, "NumberOfMissingBlocks").asLong();
  }

  public double percentRemaining() throws IOException {
    return web.attribute(INFO, "PercentRemaining").asDouble();
  }

  public long erasureCodedBlockGroups() throws IOException {
    return web.bean(BEANS + "ECBlockGroupsState").path("TotalECBlockGroups").asLong();
  }
}
