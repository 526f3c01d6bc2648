package dev.crossfade.roll.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** Gets through to daemons, many at a time. */
final class DaemonPoller implements Closeable {
  private static final int THREADS = 32;

  final Addresses addresses;
  private final Web web;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  /** Something that must hold for one daemon. It throws the reason if it does not. */
  interface Demand {
    void check(RollMember member) throws IOException;
  }

  DaemonPoller(Configuration conf) {
    this.addresses = new Addresses(conf);
    this.web = new Web(conf);
  }

  Endpoint web(Role role, String address) throws IOException {
    return addresses.endpoint(web, role, address);
  }

  /** Those that fail the demand, each with the reason. */
  Map<RollMember, String> failing(Collection<RollMember> members, Demand demand) {
    Map<RollMember, String> reasons = askAll(members, member -> reasonAgainst(member, demand));
    reasons.values().removeIf(String::isEmpty);
    return reasons;
  }

  <K, V> Map<K, V> askAll(Collection<K> daemons, Function<K, V> question) {
    Map<K, CompletableFuture<V>> pending = new LinkedHashMap<>();
    for (K daemon : daemons) {
      pending.put(daemon, CompletableFuture.supplyAsync(() -> question.apply(daemon), threads));
    }
    Map<K, V> answers = new LinkedHashMap<>();
    pending.forEach((daemon, answer) -> answers.put(daemon, answer.join()));
    return answers;
  }

  static String reasonAgainst(RollMember member, Demand demand) {
    try {
      demand.check(member);
      return "";
    } catch (IOException e) {
      return Reasons.of(e);
    } catch (CrossfadeException e) {
      return String.valueOf(e.getMessage());
    }
  }

  /** What every restarted daemon must show, whatever its role. */
  static void requireTarget(Endpoint daemon, String version, Target target) throws IOException {
    Reasons.require(
        target.isMetBy(version), "it runs Hadoop " + version + ", not " + target.version);
    Reasons.require(
        !target.needsAgent || !daemon.bean("Crossfade:name=Patches").isMissingNode(),
        "it runs Hadoop 3 without the agent");
    Reasons.require(
        !target.needsCommit || isCommitted(daemon), "it lacks " + Names.FORMATS + "=hadoop3");
  }

  static boolean isCommitted(Endpoint daemon) throws IOException {
    return daemon.settings().text(Names.FORMATS).equals("hadoop3");
  }

  static JsonNode ofJvm(Endpoint daemon, String attribute) throws IOException {
    return daemon.attribute("java.lang:type=Runtime", attribute);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    web.close();
  }
}
