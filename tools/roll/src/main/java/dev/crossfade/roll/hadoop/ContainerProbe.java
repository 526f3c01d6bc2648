package dev.crossfade.roll.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.rpc.UnmanagedApplication;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * The roll's own application, which runs {@code true} on each of some nodes. A node is given as its
 * entry in the ResourceManager's list.
 */
final class ContainerProbe implements AutoCloseable {
  static final String APPLICATION_TYPE = "crossfade-roll";

  /** Of a container on one node, and of a call to the ResourceManager. */
  private static final int ATTEMPTS = 2;

  private static final int MOST_HELD = 32;
  private static final Resource SIZE = Resource.newInstance(128, 1);

  /** What {@code container-executor} says of a user for whom it runs nothing. */
  private static final Pattern BANNED =
      Pattern.compile(
          "Requested user \\S+ is (banned|not whitelisted)|User \\S+ not found"
              + "|Running as root is not allowed");

  private final Configuration conf;
  private final String queue;
  private final String user;
  private final Map<ContainerId, Node> running = new HashMap<>();
  private final Set<String> askedFor = new HashSet<>();
  private final List<ContainerId> releases = new ArrayList<>();
  private final Map<String, Node> nodes = new HashMap<>();
  private @Nullable UnmanagedApplication application;
  private boolean hasAsked;
  private int held;
  private int errors;
  private String problem = "";

  /** What has become of the containers on one node. */
  static final class Node {
    boolean isRunning;
    boolean hasRun;
    int attempts;

    /** The node's fault. */
    String failure = "";

    /** Not the node's fault. */
    String obstacle = "";

    boolean wantsContainer() {
      return !isRunning && !hasRun && attempts < ATTEMPTS;
    }

    void failed(String diagnostics) {
      Matcher banned = BANNED.matcher(diagnostics);
      if (banned.find()) {
        attempts = ATTEMPTS;
        obstacle = "it runs none for the probe-user: " + Printable.quote(banned.group());
      } else {
        // Hadoop 3 puts the time before each line.
        String text = diagnostics.replaceAll("(\\[\\d[-\\d :.]+]|\\s)+", " ").trim();
        failure = "the roll's container has failed on it: " + Printable.quote(text);
      }
    }
  }

  ContainerProbe(Configuration conf, Limits limits) {
    this.conf = conf;
    this.queue = limits.probeQueue;
    this.user = limits.probeUser;
    if (!limits.probes) {
      errors = ATTEMPTS;
      problem = "the cluster file ignores `probe`";
    }
  }

  /** Takes the next step, without waiting. */
  void advance(Collection<JsonNode> listed) {
    if (errors < ATTEMPTS) {
      problem =
          Reasons.attempt(() -> step(listed))
              .map(
                  why ->
                      "the roll's application has failed (see probe-user and probe-queue): " + why)
              .orElse("");
      if (!problem.isEmpty()) {
        errors++;
        close();
        nodes.values().forEach(node -> node.isRunning = false);
      }
    }
  }

  /**
   * With Kerberos, a ResourceManager gives the token only to a caller whose whole name is the
   * application's short user name, which only a proxy user's is.
   */
  private UserGroupInformation submitter() throws IOException {
    UserGroupInformation login = UserGroupInformation.getLoginUser();
    String name = user.isEmpty() ? login.getShortUserName() : user;
    return UserGroupInformation.isSecurityEnabled()
        ? UserGroupInformation.createProxyUser(name, UserGroupInformation.getRealUserOrSelf(login))
        : UserGroupInformation.createRemoteUser(name);
  }

  private void step(Collection<JsonNode> listed) throws IOException {
    UnmanagedApplication open =
        application == null
            ? new UnmanagedApplication(conf, submitter(), APPLICATION_TYPE, queue)
            : application;
    application = open;
    Map<String, JsonNode> wanted = new HashMap<>();
    listed.stream()
        .filter(entry -> on(entry).wantsContainer())
        .forEach(entry -> wanted.put(entry.path("NodeId").asText(), entry));
    Optional<AllocateResponse> response = open.allocate(requestsFor(wanted.values()), releases);
    if (!response.isPresent()) {
      return;
    }
    hasAsked = true;
    releases.clear();
    response.get().getCompletedContainersStatuses().forEach(this::ended);
    for (Container container : response.get().getAllocatedContainers()) {
      JsonNode entry = wanted.remove(container.getNodeId().toString());
      if (entry != null) {
        start(open, container, on(entry));
      } else if (held < MOST_HELD && sharesHost(container, wanted.values())) {
        // A request names only a host. Once its other NodeManagers are full, ours is next.
        held++;
      } else {
        releases.add(container.getId());
      }
    }
  }

  private static boolean sharesHost(Container container, Collection<JsonNode> wanted) {
    return wanted.stream()
        .anyMatch(entry -> entry.path("HostName").asText().equals(container.getNodeId().getHost()));
  }

  private List<ResourceRequest> requestsFor(Collection<JsonNode> wanted) {
    Map<String, Integer> counts = new HashMap<>();
    askedFor.forEach(place -> counts.put(place, 0));
    for (JsonNode entry : wanted) {
      placesOf(entry).forEach(place -> counts.merge(place, 1 + held, Integer::sum));
    }
    askedFor.addAll(counts.keySet());
    List<ResourceRequest> requests = new ArrayList<>();
    counts.forEach((place, count) -> requests.add(requestAt(place, count)));
    return requests;
  }

  private void start(UnmanagedApplication open, Container container, Node node) {
    node.attempts++;
    try {
      Optional<String> refusal = open.start(container, "true");
      if (!refusal.isPresent()) {
        node.isRunning = true;
        running.put(container.getId(), node);
        return;
      }
      node.failed(refusal.get());
    } catch (IOException e) {
      node.obstacle = "the roll cannot start one there: " + Reasons.of(e);
    }
    releases.add(container.getId());
  }

  private void ended(ContainerStatus status) {
    Node node = running.remove(status.getContainerId());
    if (node != null) {
      node.isRunning = false;
      node.hasRun = status.getExitStatus() == 0;
      if (!node.hasRun && status.getExitStatus() != ContainerExitStatus.PREEMPTED) {
        node.failed("exitCode: " + status.getExitStatus() + " " + status.getDiagnostics());
      }
    }
  }

  /** If this call is lost, the ResourceManager ends the application after ten minutes. */
  @Override
  public void close() {
    UnmanagedApplication open = application;
    if (open != null) {
      Reasons.attempt(open::close);
    }
    application = null;
    running.clear();
    askedFor.clear();
    releases.clear();
    hasAsked = false;
    held = 0;
  }

  Node on(JsonNode entry) {
    return nodes.computeIfAbsent(entry.path("NodeId").asText(), first -> new Node());
  }

  /** Whether the scheduler has yet to see its first request. */
  boolean isStarting() {
    return !hasAsked && errors < ATTEMPTS;
  }

  /** Why it gets no containers, or nothing. */
  String problem() {
    return problem;
  }

  /** A node's names to the scheduler. A request must give a count for each of the three. */
  private List<String> placesOf(JsonNode entry) {
    boolean namesHavePorts =
        conf.getBoolean(YarnConfiguration.RM_SCHEDULER_INCLUDE_PORT_IN_NODE_NAME, false);
    return Arrays.asList(
        entry.path(namesHavePorts ? "NodeId" : "HostName").asText(),
        entry.path("Rack").asText(),
        ResourceRequest.ANY);
  }

  /** It allows no other host than those that are named. */
  private static ResourceRequest requestAt(String place, int count) {
    boolean isHost = !place.startsWith("/") && !place.equals(ResourceRequest.ANY);
    return ResourceRequest.newInstance(Priority.newInstance(0), place, SIZE, count, isHost);
  }
}
