package dev.crossfade.it.yarn;

import static dev.crossfade.it.support.StorageBean.awaitCanGoBack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.LevelDb;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.api.HSClientProtocol;
import org.apache.hadoop.mapreduce.v2.api.protocolrecords.GetDelegationTokenRequest;
import org.apache.hadoop.mapreduce.v2.api.protocolrecords.RenewDelegationTokenRequest;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A history server without the agent stores its tokens as Hadoop 2 does, and needs no repair. */
@Tag("extended")
class HistoryStoreIT {
  private static final String STORES = "org.apache.hadoop.mapreduce.v2.hs.HistoryServer";
  private static final String RECOVERY = "mapreduce.jobhistory.recovery.";

  @ParameterizedTest
  @CsvSource({"Leveldb, 3.3.6", "FileSystem, 3.5.0"})
  void itsTokensAreRenewedOn27(String store, String version, @TempDir Path directory)
      throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory).set("fs.defaultFS", "file:///")) {
      sandbox.set("yarn.app.mapreduce.am.staging-dir", directory + "/staging");
      Daemon history =
          sandbox
              .add(Role.HISTORY_SERVER, Hadoops.release(version))
              .set(RECOVERY + "enable", "true")
              .set(RECOVERY + "store.class", STORES + store + "StateStoreService")
              .set(RECOVERY + "store.leveldb.path", directory + "/state")
              .set(RECOVERY + "store.fs.uri", directory + "/state");
      LevelDb.jars().forEach(history::addJar);
      sandbox.start();
      GetDelegationTokenRequest request = Records.newRecord(GetDelegationTokenRequest.class);
      request.setRenewer(UserGroupInformation.getLoginUser().getShortUserName());
      Token token = clientOf(history).getDelegationToken(request).getDelegationToken();

      history.javaOptions(Hadoops.AGENT).restart();
      awaitCanGoBack(history);
      history.javaOptions().downgradeTo(Hadoops.OLD);

      RenewDelegationTokenRequest renewal = Records.newRecord(RenewDelegationTokenRequest.class);
      renewal.setDelegationToken(token);
      assertThat(clientOf(history).renewDelegationToken(renewal).getNextExpirationTime())
          .isPositive();
    }
  }

  private static HSClientProtocol clientOf(Daemon history) {
    Configuration conf = new Configuration();
    return (HSClientProtocol)
        YarnRPC.create(conf)
            .getProxy(
                HSClientProtocol.class,
                NetUtils.createSocketAddr(history.setting("mapreduce.jobhistory.address")),
                conf);
  }
}
