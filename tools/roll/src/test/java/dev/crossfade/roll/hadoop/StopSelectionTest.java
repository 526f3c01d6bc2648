package dev.crossfade.roll.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.crossfade.cluster.blocks.BlockFinder;
import dev.crossfade.cluster.blocks.Outage;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.roll.plan.RollMember;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The choice of DataNodes, from answers in the form that the agent gives. */
class StopSelectionTest {
  private static final RollMember NAME_NODE = RollMember.at(Role.NAME_NODE, "", "nn:1");
  private static final List<String> NODES = IntStream.range(0, 8).mapToObj(i -> "n" + i).toList();

  private HttpServer web;
  private BlockFinder finder;
  private volatile String answer;

  /** The nth holder of a group has its nth part. */
  private record Stored(int id, boolean isStriped, int wanted, List<String> holders) {
    String line() {
      return IntStream.range(0, holders.size())
          .mapToObj(i -> " %s/%d/true".formatted(holders.get(i), isStriped ? i : 0))
          .collect(joining("", "block %d 1 false %s %d".formatted(id, isStriped, wanted), "\n"));
    }

    /** HDFS deletes its surplus replicas where that hurts most. */
    boolean isReadableWithout(Set<String> gone) {
      long left = holders.stream().filter(node -> !gone.contains(node)).count();
      return isStriped ? left >= wanted : left > Math.max(0, holders.size() - wanted);
    }
  }

  @BeforeEach
  void serve() throws IOException {
    web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    web.createContext(
        "/",
        exchange -> {
          try (exchange) {
            boolean isBean = exchange.getRequestURI().getPath().equals("/jmx");
            String page = isBean ? "{\"beans\": [{\"Applied\": [\"last-replicas\"]}]}" : answer;
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(page.getBytes(UTF_8));
          }
        });
    web.start();
    finder = BlockFinder.of(Endpoint.anonymous("localhost:" + web.getAddress().getPort()), null);
  }

  @AfterEach
  void stop() {
    web.stop(0);
  }

  @Test
  void noBlockIsLostAndTheBatchMovesOn() throws IOException {
    int takingTurns = 0;
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<Stored> blocks = IntStream.range(0, 4).mapToObj(id -> anyBlock(id, random)).toList();
      List<String> batch = some(1 + random.nextInt(6), random);
      Set<String> down = Set.copyOf(some(random.nextInt(2), random));
      answer = blocks.stream().map(Stored::line).collect(joining("", "", "end\n"));

      StopSelection selection = select(batch, down);

      Set<String> stopped = new HashSet<>(batch);
      selection.obstacles().keySet().forEach(member -> stopped.remove(member.id));
      Set<String> sole = selection.soleBlocks().keySet().stream().map(m -> m.id).collect(toSet());
      assertThat(harms(stopped, down, blocks)).as("seed " + seed).isFalse();
      assertThat(sole)
          .as("seed " + seed)
          .isEqualTo(
              batch.stream().filter(node -> harms(Set.of(node), down, blocks)).collect(toSet()));
      assertThat(stopped.contains(batch.get(0))).isNotEqualTo(sole.contains(batch.get(0)));
      takingTurns += batch.size() - stopped.size() - sole.size();
    }
    assertThat(takingTurns).isGreaterThan(50);
  }

  @Test
  void anAnswerThatBreaksOffIsNoAnswer() {
    String whole = new Stored(1, false, 2, NODES.subList(0, 2)).line() + "end";
    for (int length = 0; length < whole.length(); length++) {
      answer = whole.substring(0, length);
      assertThatThrownBy(() -> select(NODES.subList(0, 1), Set.of()))
          .as(answer)
          .hasMessageStartingWith("its list of blocks");
    }
  }

  private StopSelection select(List<String> batch, Set<String> down) throws IOException {
    StopSelection selection =
        new StopSelection(
            batch.stream().map(node -> RollMember.at(Role.DATA_NODE, "", node)).toList(), false);
    Predicate<String> isUp = node -> !down.contains(node);
    finder.findAll(
        new Outage(Set.copyOf(batch), isUp, down, Duration.ofSeconds(1)),
        block -> selection.protect(block, NAME_NODE, isUp));
    return selection;
  }

  private static boolean harms(Set<String> stopped, Set<String> down, List<Stored> blocks) {
    Set<String> gone = new HashSet<>(down);
    gone.addAll(stopped);
    return blocks.stream()
        .filter(block -> !Collections.disjoint(block.holders(), stopped))
        .anyMatch(block -> !block.isReadableWithout(gone));
  }

  private static Stored anyBlock(int id, Random random) {
    return random.nextInt(3) == 0
        ? new Stored(id, true, 3, some(3 + random.nextInt(3), random))
        : new Stored(id, false, 1 + random.nextInt(3), some(1 + random.nextInt(4), random));
  }

  private static List<String> some(int count, Random random) {
    List<String> nodes = new ArrayList<>(NODES);
    Collections.shuffle(nodes, random);
    return nodes.subList(0, count);
  }
}
