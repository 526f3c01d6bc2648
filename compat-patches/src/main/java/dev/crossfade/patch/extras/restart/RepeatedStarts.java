package dev.crossfade.patch.extras.restart;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainerRequest;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainersResponse;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.SerializedException;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.server.nodemanager.security.NMContainerTokenSecretManager;
import org.apache.hadoop.yarn.server.utils.BuilderUtils;
import org.jspecify.annotations.Nullable;

/** Answers a second request for a container that the node accepted before its restart. */
final class RepeatedStarts {
  /** Hadoop says this only to a caller whose tokens have passed its checks. */
  private static final String TOKEN_USED = "Attempt to relaunch the same container";

  private static @Nullable Set<ContainerId> recovered;

  private RepeatedStarts() {}

  static void expect(StartContainerRequest stored, NMContainerTokenSecretManager tokens)
      throws IOException {
    ContainerTokenIdentifier token =
        BuilderUtils.newContainerTokenIdentifier(stored.getContainerToken());
    if (recovered == null) {
      recovered = Collections.synchronizedSet(new HashSet<ContainerId>());
    }
    recovered.add(token.getContainerID());
    // Hadoop stores the container first. After a crash in between, its token would start it again.
    if (tokens.isValidStartContainerRequest(token)) {
      tokens.startContainerSuccessful(token);
    }
  }

  static StartContainersResponse accept(StartContainersResponse response) {
    List<ContainerId> started = new ArrayList<>(response.getSuccessfullyStartedContainers());
    Map<ContainerId, SerializedException> failed = new HashMap<>();
    for (Map.Entry<ContainerId, SerializedException> refusal :
        response.getFailedRequests().entrySet()) {
      if (recovered != null
          && recovered.contains(refusal.getKey())
          && refusal.getValue().getMessage().contains(TOKEN_USED)) {
        started.add(refusal.getKey());
      } else {
        failed.put(refusal.getKey(), refusal.getValue());
      }
    }
    return StartContainersResponse.newInstance(response.getAllServicesMetaData(), started, failed);
  }
}
