package dev.crossfade.cluster.liveness;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.Collection;
import org.apache.hadoop.net.NetUtils;

/** Connects to a daemon's port. It sends no request, so a refused login cannot mislead it. */
public final class DaemonProber {
  /** Linux may give up by itself after 3 s, and Java reports that as it does a refusal. */
  private static final int CONNECT_MILLIS = 2_500;

  private DaemonProber() {}

  /** Only a refusal means down. A timeout, a missing route or a failed look-up proves nothing. */
  public static Liveness probe(String address) {
    // A channel, as Java 8's plain socket throws ConnectException for an unreachable network too.
    try (SocketChannel channel = SocketChannel.open()) {
      InetSocketAddress target = NetUtils.createSocketAddr(address);
      if (target.isUnresolved()) {
        return Liveness.unknown("the name " + target.getHostString() + " does not resolve");
      }
      channel.socket().connect(target, CONNECT_MILLIS);
      return Liveness.UP;
    } catch (ConnectException refused) {
      return Liveness.DOWN;
    } catch (IOException | IllegalArgumentException e) {
      return Liveness.unknown(address + " gives " + e);
    }
  }

  /** The port on which it serves decides, unless it has opened one of its others. */
  public static Liveness probe(String address, Collection<String> others) {
    Liveness liveness = probe(address);
    return liveness.isUp() || others.stream().anyMatch(other -> probe(other).isUp())
        ? Liveness.UP
        : liveness;
  }
}
