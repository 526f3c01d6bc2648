package dev.crossfade.cluster.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class AddressesTest {
  private static Addresses of(String... pairs) {
    Configuration conf = new Configuration(false);
    Stream.of(pairs).map(pair -> pair.split("=")).forEach(pair -> conf.set(pair[0], pair[1]));
    return new Addresses(conf);
  }

  @Test
  void aLoneNameNodeMayBeOnEitherVersionsPort() {
    Addresses addresses = of("fs.defaultFS=hdfs://nn:8020");
    assertThat(addresses.nameNodes()).isEqualTo(Map.of("", List.of("")));
    assertThat(addresses.nameNodeWeb("", "")).containsExactly("nn:50070", "nn:9870");
  }

  @Test
  void onlyTheClustersOwnNameServicesCount() {
    Addresses addresses =
        of(
            "dfs.nameservices=own,remote",
            "dfs.internal.nameservices=own",
            "dfs.http.policy=HTTPS_ONLY",
            "dfs.ha.namenodes.own=a,b",
            "dfs.namenode.rpc-address.own.a=one:8020",
            "dfs.namenode.rpc-address.own.b=two:8020",
            "dfs.namenode.https-address=0.0.0.0:7",
            "dfs.namenode.https-address.own.b=web:8");
    assertThat(addresses.nameNodes()).isEqualTo(Map.of("own", List.of("a", "b")));
    assertThat(addresses.nameNodeWeb("own", "a")).containsExactly("one:7");
    assertThat(addresses.nameNodeWeb("own", "b")).containsExactly("web:8");
  }

  @Test
  void resourceManagersFollowTheirHostNames() {
    assertThat(
            of(
                    "yarn.resourcemanager.ha.enabled=true",
                    "yarn.resourcemanager.ha.rm-ids=a,b",
                    "yarn.resourcemanager.hostname.a=one",
                    "yarn.resourcemanager.webapp.address.b=two:9")
                .resourceManagers())
        .containsExactly("one:8088", "two:9");
  }

  @Test
  void defaultsNameNoDaemon() {
    Addresses none = of("mapreduce.jobhistory.webapp.address=0.0.0.0:19888");
    assertThat(none.nameNodes()).isEmpty();
    assertThat(none.resourceManagers()).isEmpty();
    assertThat(none.historyServers()).isEmpty();
  }
}
