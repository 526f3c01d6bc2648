package dev.crossfade.cluster.rpc;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.protocolPB.ZKFCProtocolClientSideTranslatorPB;
import org.apache.hadoop.net.NetUtils;

/** Calls to a ZKFC. */
public final class FailoverControllerRpc {
  private static final int FAILOVER_MILLIS = 120_000;

  private FailoverControllerRpc() {}

  /** Has the ZKFC at this address make its NameNode the active one. */
  public static void takeOver(Configuration conf, String address) throws IOException {
    Configuration own = ProtobufCalls.withTimeout(conf, FAILOVER_MILLIS);
    own.set(
        "hadoop.security.service.user.name.key", conf.get("dfs.namenode.kerberos.principal", ""));
    try (ZKFCProtocolClientSideTranslatorPB controller =
        new ZKFCProtocolClientSideTranslatorPB(
            NetUtils.createSocketAddr(address),
            own,
            NetUtils.getDefaultSocketFactory(own),
            FAILOVER_MILLIS)) {
      controller.gracefulFailover();
    }
  }
}
