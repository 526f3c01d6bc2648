package dev.crossfade.cluster.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;

/** A daemon of a running cluster, as it or its master described it when it was found. */
public final class LiveDaemon {
  private final DaemonKind kind;
  private final Endpoint endpoint;
  private final HadoopVersion version;
  private final JsonNode status;

  LiveDaemon(DaemonKind kind, Endpoint endpoint, String version, JsonNode status)
      throws IOException {
    this.kind = kind;
    this.endpoint = endpoint;
    this.version =
        HadoopVersion.tryParse(version)
            .orElseThrow(
                () -> new IOException(endpoint + " does not tell the Hadoop version of a " + kind));
    this.status = status;
  }

  public DaemonKind kind() {
    return kind;
  }

  public Endpoint endpoint() {
    return endpoint;
  }

  public HadoopVersion version() {
    return version;
  }

  /**
   * A NameNode's {@code NameNodeInfo} bean, a ResourceManager's cluster info, or a worker's entry
   * in its master's list.
   */
  public JsonNode status() {
    return status;
  }

  @Override
  public String toString() {
    return kind + " " + endpoint;
  }
}
