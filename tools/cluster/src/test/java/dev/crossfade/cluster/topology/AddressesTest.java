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
  void aControllerIsOnTheServiceAddressOfItsNameNode() {
    Addresses addresses =
        of(
            "dfs.nameservices=ns",
            "dfs.ha.namenodes.ns=a,b",
            "dfs.namenode.rpc-address.ns.a=one:8020",
            "dfs.namenode.servicerpc-address.ns.a=one-inner:8022",
            "dfs.namenode.rpc-address.ns.b=two:8020");
    assertThat(addresses.masters())
        .filteredOn(master -> master.role == Role.FAILOVER_CONTROLLER)
        .extracting(master -> master.address + " " + master.id)
        .containsExactly("one-inner:8019 one:8020", "two:8019 two:8020");
  }

  @Test
  void aRouterDoesNotHaveTheNameNodesGeneralWebAddress() {
    Addresses addresses =
        of(
            "dfs.ha.namenodes.fed=a,b",
            "dfs.namenode.http-address=0.0.0.0:50070",
            "dfs.namenode.http-address.fed.b=two:7",
            "dfs.namenode.rpc-address.fed.a=one:8888",
            "dfs.federation.router.rpc-address=three:8888");
    assertThat(addresses.routerWeb("fed", "a")).isEqualTo("one:50071");
    assertThat(addresses.routerWeb("fed", "b")).isEqualTo("two:7");
    assertThat(addresses.routers()).containsExactly("three:50071");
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
