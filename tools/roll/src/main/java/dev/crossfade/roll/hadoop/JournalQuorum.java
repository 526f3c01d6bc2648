package dev.crossfade.roll.hadoop;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.liveness.DaemonProber;
import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.Reasons;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The JournalNodes, as the active NameNodes see them. A restarted one takes no edits until the next
 * segment, so stopping another before then would end the NameNode.
 */
final class JournalQuorum {
  private static final Pattern SEGMENT = Pattern.compile("beginning at txid (\\d+)");
  private static final Pattern WRITER = Pattern.compile("Written txid (\\d+)((?:(?!Written).)*)");

  private final MasterList masters;
  private final NameServices hdfs;

  /** Those whose return has been followed by a new segment. */
  private final Map<RollMember, Long> rolledForStart = new ConcurrentHashMap<>();

  JournalQuorum(MasterList masters, NameServices hdfs) {
    this.masters = masters;
    this.hdfs = hdfs;
  }

  /**
   * Begins a new segment once for each start, and again whenever the NameNode has given it up. With
   * no active NameNode it need only answer, as the next JournalNode may be what that one waits for.
   */
  void requireServing(RollMember node) throws IOException {
    long start = requireAnswer(node);
    List<String> services = servicesOf(node);
    services.removeIf(service -> Reasons.attempt(() -> hdfs.active(service)).isPresent());
    for (String service : services) {
      RollMember nameNode = hdfs.active(service);
      if (!Objects.equals(rolledForStart.get(node), start)
          || reportOn(node, nameNode).contains("re-sync")) {
        hdfs.client(nameNode).rollEdits();
      }
    }
    rolledForStart.put(node, start);
    for (String service : services) {
      requireInStep(node, hdfs.active(service));
    }
  }

  /** A majority must go on without it and those that stop with it. */
  void requireSafeToStop(RollMember node, Collection<RollMember> stopping) throws IOException {
    for (String service : servicesOf(node)) {
      RollMember nameNode = hdfs.active(service);
      Set<RollMember> quorum = masters.journalNodesOf(service);
      long left =
          quorum.stream()
              .filter(other -> !other.equals(node) && !stopping.contains(other))
              .filter(other -> takesEdits(other, nameNode))
              .count();
      Reasons.require(
          left > quorum.size() / 2,
          "only " + left + " of " + quorum.size() + " JournalNodes would take edits");
    }
  }

  /** The NameNode notices that one is gone, or hangs, only some time after its next edit. */
  private boolean takesEdits(RollMember node, RollMember nameNode) {
    return DaemonPoller.failureOf(
            () -> {
              requireAnswer(node);
              requireInStep(node, nameNode);
            })
        .isEmpty();
  }

  /** Returns when it was started. */
  private long requireAnswer(RollMember node) throws IOException {
    Liveness rpc = DaemonProber.probe(node.address);
    Reasons.require(rpc.isUp(), rpc.isDown() ? "its RPC port is closed" : rpc.toString());
    return masters.web(node).jvm("StartTime").asLong();
  }

  private List<String> servicesOf(RollMember node) {
    return masters.nameServices().stream()
        .filter(service -> masters.journalNodesOf(service).contains(node))
        .collect(toList());
  }

  private void requireInStep(RollMember node, RollMember nameNode) throws IOException {
    String report = reportOn(node, nameNode);
    Reasons.require(report.isEmpty(), nameNode + " reports that it takes no edits: " + report);
  }

  /** Empty if it has written to the current segment. The list is in the order of the setting. */
  private String reportOn(RollMember node, RollMember nameNode) throws IOException {
    for (JsonNode journal : hdfs.beans(nameNode).journals()) {
      String stream = journal.path("stream").asText();
      Matcher segment = SEGMENT.matcher(stream);
      Matcher writer = WRITER.matcher(stream);
      for (RollMember next : masters.journalNodesOf(nameNode.group)) {
        if (writer.find() && next.equals(node) && segment.find()) {
          boolean inStep =
              Long.parseLong(writer.group(1)) >= Long.parseLong(segment.group(1))
                  && !writer.group(2).contains("re-sync");
          return inStep ? "" : writer.group();
        }
      }
    }
    return "no segment of the edit log is open";
  }
}
