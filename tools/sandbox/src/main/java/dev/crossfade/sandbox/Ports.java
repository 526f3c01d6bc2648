package dev.crossfade.sandbox;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Hands out free loopback ports. They lie below the ephemeral range, so that no outgoing connection
 * takes the port of a daemon while it restarts.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int COUNT = 12_000;

  /**
   * It starts low, so that the ports of a rehearsal ascend, and a roll takes its nodes in order.
   */
  private static final AtomicInteger NEXT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT / 2));

  private Ports() {}

  static int next() {
    for (int tried = 0; tried < COUNT; tried++) {
      int port = FIRST + NEXT.getAndIncrement() % COUNT;
      if (isFree(port)) {
        return port;
      }
    }
    throw new SandboxException("No loopback port is free from " + FIRST + " to " + (FIRST + COUNT));
  }

  public static String nextAddress() {
    return "localhost:" + next();
  }

  private static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
