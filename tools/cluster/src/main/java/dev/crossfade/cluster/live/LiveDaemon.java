package dev.crossfade.cluster.live;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;

/** A daemon of a running cluster, as it or its master described it when it was found. */
public final class LiveDaemon {
  private final Role role;
  private final String address;
  private final Endpoint endpoint;
  private final HadoopVersion version;
  private final JsonNode status;

  LiveDaemon(Role role, String address, Endpoint endpoint, String version, JsonNode status)
      throws IOException {
    this.role = role;
    this.address = address;
    this.endpoint = endpoint;
    this.version =
        HadoopVersion.tryParse(version)
            .orElseThrow(
                () ->
                    new IOException(
                        endpoint + " does not tell the Hadoop version of a " + role.title()));
    this.status = status;
  }

  public Role role() {
    return role;
  }

  /** The one by which the settings or its master list it. */
  public String address() {
    return address;
  }

  public Endpoint endpoint() {
    return endpoint;
  }

  public HadoopVersion version() {
    return version;
  }

  /** A NameNode's {@code NameNodeInfo} bean, or a worker's entry in its master's list. */
  public JsonNode status() {
    return status;
  }

  @Override
  public String toString() {
    return role.title() + " " + endpoint;
  }
}
