package dev.crossfade.roll.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.web.Endpoint;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The containers that one NodeManager is given after the first look, which are not recovered. */
final class SiteContainers {
  /** One whose launch fails is listed as running too, for a moment. */
  private static final long PROOF_MILLIS = 5_000;

  private final Endpoint web;
  private final Set<String> older = new HashSet<>();
  private final Map<String, Long> runningSince = new HashMap<>();
  private final long failedBefore;

  SiteContainers(Endpoint web) throws IOException {
    this.web = web;
    list().forEach(container -> older.add(container.path("id").asText()));
    this.failedBefore = failedSinceStart();
  }

  boolean hasOneRun(long now) throws IOException {
    for (JsonNode container : list()) {
      String id = container.path("id").asText();
      String state = container.path("state").asText();
      boolean hasRun =
          state.equals("RUNNING")
              ? now - runningSince.computeIfAbsent(id, first -> now) >= PROOF_MILLIS
              : state.matches("EXITED_WITH_SUCCESS|DONE")
                  && container.path("exitCode").asInt(-1) == 0;
      if (hasRun && !older.contains(id)) {
        return true;
      }
    }
    return false;
  }

  /** Whether one has begun to run, and may yet be the proof. */
  boolean hasCandidate(long now) {
    return runningSince.entrySet().stream()
        .anyMatch(seen -> !older.contains(seen.getKey()) && now - seen.getValue() < PROOF_MILLIS);
  }

  long failed() throws IOException {
    return failedSinceStart() - failedBefore;
  }

  private JsonNode list() throws IOException {
    return web.get("/ws/v1/node/containers").at("/containers/container");
  }

  private long failedSinceStart() throws IOException {
    return web.bean("Hadoop:service=NodeManager,name=NodeManagerMetrics")
        .path("ContainersFailed")
        .asLong();
  }
}
