package dev.crossfade.cluster.rpc;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.protocolPB.ZKFCProtocolClientSideTranslatorPB;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.net.NetUtils;

/** Calls to a ZKFC. */
public final class FailoverControllerRpc {
  private static final int FAILOVER_MILLIS = 120_000;

  /** As long as a ZKFC itself has its rivals stay out of the election. */
  private static final int CEDE_MILLIS = 10_000;

  private static final Pattern UNREACHED =
      Pattern.compile(".*\\.(Connect|ConnectTimeout|NoRouteToHost)Exception");

  private FailoverControllerRpc() {}

  /**
   * Has the ZKFC at this address make its NameNode the active one.
   *
   * @param rivals the other ZKFCs in the election, with the active one's last
   */
  public static void takeOver(Configuration conf, String address, List<String> rivals)
      throws IOException {
    try (ZKFCProtocolClientSideTranslatorPB controller = connect(conf, address)) {
      controller.gracefulFailover();
    } catch (RemoteException e) {
      if (!UNREACHED.matcher(e.getClassName()).matches()) {
        throw e;
      }
      // It has found itself fit, and then given up on a NameNode with no ZKFC, such as an Observer.
      for (String rival : rivals) {
        try (ZKFCProtocolClientSideTranslatorPB controller = connect(conf, rival)) {
          controller.cedeActive(CEDE_MILLIS);
        }
      }
    }
  }

  private static ZKFCProtocolClientSideTranslatorPB connect(Configuration conf, String address)
      throws IOException {
    Configuration own =
        ProtobufCalls.asToNameNode(ProtobufCalls.withTimeout(conf, FAILOVER_MILLIS));
    return new ZKFCProtocolClientSideTranslatorPB(
        NetUtils.createSocketAddr(address),
        own,
        NetUtils.getDefaultSocketFactory(own),
        FAILOVER_MILLIS);
  }
}
