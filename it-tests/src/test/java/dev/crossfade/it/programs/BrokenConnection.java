package dev.crossfade.it.programs;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.ContainerManagementProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainersRequest;
import org.apache.hadoop.yarn.client.NMProxy;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.security.NMTokenIdentifier;

/**
 * Asks for a container's start on a port that resets each connection during the login, as that of a
 * dying NodeManager does, and prints how many connections Hadoop's client made.
 */
public final class BrokenConnection {
  private BrokenConnection() {}

  public static void main(String[] arguments) throws Exception {
    AtomicInteger connections = new AtomicInteger();
    ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Thread node = new Thread(() -> resetEach(port, connections));
    node.setDaemon(true);
    node.start();

    InetSocketAddress address = (InetSocketAddress) port.getLocalSocketAddress();
    UserGroupInformation master = UserGroupInformation.createRemoteUser("master");
    master.addToken(
        new Token<>(
            new byte[1],
            new byte[1],
            NMTokenIdentifier.KIND,
            SecurityUtil.buildTokenService(address)));
    YarnConfiguration conf = new YarnConfiguration();
    conf.setInt(YarnConfiguration.CLIENT_NM_CONNECT_RETRY_INTERVAL_MS, 10);
    conf.setInt(YarnConfiguration.CLIENT_NM_CONNECT_MAX_WAIT_MS, 30);
    try {
      NMProxy.createNMProxy(
              conf, ContainerManagementProtocol.class, master, YarnRPC.create(conf), address)
          .startContainers(StartContainersRequest.newInstance(List.of()));
    } catch (IOException e) {
      System.out.print(connections);
    }
  }

  private static void resetEach(ServerSocket port, AtomicInteger connections) {
    while (true) {
      try (Socket connection = port.accept()) {
        connections.incrementAndGet();
        connection.getInputStream().read();
        connection.setSoLinger(true, 0);
      } catch (IOException e) {
        return;
      }
    }
  }
}
