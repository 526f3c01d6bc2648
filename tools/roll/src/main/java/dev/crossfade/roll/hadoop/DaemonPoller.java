package dev.crossfade.roll.hadoop;

import dev.crossfade.cluster.live.ParallelCalls;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** Checks the daemons of a roll, many at a time. */
final class DaemonPoller implements Closeable {

  final Addresses addresses;
  final Web web;
  private final ParallelCalls calls = new ParallelCalls();

  /** Something that must hold for one daemon. It throws the reason if it does not. */
  interface Requirement {
    void check(RollMember member) throws IOException;
  }

  DaemonPoller(Configuration conf) {
    this.addresses = new Addresses(conf);
    this.web = new Web(conf);
  }

  Endpoint web(Role role, String address) throws IOException {
    return web.endpoint(role, address);
  }

  /** Those that fail the requirement, each with the reason. */
  Map<RollMember, String> failing(Collection<RollMember> members, Requirement requirement) {
    Map<RollMember, String> reasons =
        askAll(members, member -> failureOf(() -> requirement.check(member)));
    reasons.values().removeIf(String::isEmpty);
    return reasons;
  }

  <K, V> Map<K, V> askAll(Collection<K> daemons, Function<K, V> question) {
    return calls.askAll(daemons, question);
  }

  /** Why the check fails, or nothing if it passes. */
  static String failureOf(Reasons.Attempt<RuntimeException> check) {
    try {
      return Reasons.attempt(check).orElse("");
    } catch (CrossfadeException e) {
      return String.valueOf(e.getMessage());
    }
  }

  /** What every restarted daemon must show, whatever its role. */
  static void requireTarget(Endpoint daemon, String version, Target target) throws IOException {
    Reasons.require(
        target.isMetBy(version), "it runs Hadoop " + version + ", not " + target.version);
    Reasons.require(!target.needsAgent || daemon.hasAgent(), "it runs Hadoop 3 without the agent");
    Reasons.require(
        !target.needsCommit || daemon.settings().isCommitted(),
        "it lacks " + Names.FORMATS + "=hadoop3");
  }

  @Override
  public void close() {
    calls.close();
    web.close();
  }
}
