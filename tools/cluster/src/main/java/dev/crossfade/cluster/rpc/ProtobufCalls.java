package dev.crossfade.cluster.rpc;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.ProtobufHelper;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;

/** What the calls to HDFS's daemons share. */
final class ProtobufCalls {
  private ProtobufCalls() {}

  interface Call<P, T> {
    T sendTo(P server) throws ServiceException;
  }

  /**
   * With the generated messages, as Hadoop's translators replace a server's layout version by their
   * own.
   */
  static <P, T> T send(Configuration conf, String address, Class<P> protocol, Call<P, T> call)
      throws IOException {
    Configuration own = new Configuration(conf);
    RPC.setProtocolEngine(own, protocol, ProtobufRpcEngine2.class);
    P server =
        RPC.getProxy(
            protocol, RPC.getProtocolVersion(protocol), NetUtils.createSocketAddr(address), own);
    try {
      return call.sendTo(server);
    } catch (ServiceException e) {
      throw ProtobufHelper.getRemoteException(e);
    } finally {
      RPC.stopProxy(server);
    }
  }

  /** The HA protocols leave it to the caller to say whose principal the server has. */
  static Configuration asToNameNode(Configuration conf) {
    Configuration own = new Configuration(conf);
    own.set(
        "hadoop.security.service.user.name.key", conf.get("dfs.namenode.kerberos.principal", ""));
    return own;
  }

  static Configuration withTimeout(Configuration conf, int millis) {
    Configuration own = new Configuration(conf);
    own.setInt("ipc.ping.interval", millis);
    own.setInt("ipc.client.rpc-timeout.ms", millis);
    return own;
  }
}
