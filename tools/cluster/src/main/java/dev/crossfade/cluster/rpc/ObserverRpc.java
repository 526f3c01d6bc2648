package dev.crossfade.cluster.rpc;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.ha.protocolPB.HAServiceProtocolClientSideTranslatorPB;
import org.apache.hadoop.net.NetUtils;

/** The call that makes a standby NameNode an Observer. An active NameNode refuses it. */
public final class ObserverRpc {
  private ObserverRpc() {}

  /** Forced, as with {@code haadmin -forcemanual}, which automatic failover demands. */
  public static void transitionToObserver(Configuration conf, String address) throws IOException {
    try (HAServiceProtocolClientSideTranslatorPB nameNode =
        new HAServiceProtocolClientSideTranslatorPB(
            NetUtils.createSocketAddr(address), ProtobufCalls.asToNameNode(conf))) {
      nameNode.transitionToObserver(
          new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER_FORCED));
    }
  }
}
