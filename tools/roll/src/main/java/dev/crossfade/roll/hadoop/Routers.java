package dev.crossfade.roll.hadoop;

import dev.crossfade.cluster.rpc.NameNodeRpc;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.Reasons;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** The Routers. Their clients fail over by themselves, to another one that they know. */
final class Routers {
  private final Configuration conf;
  private final MasterList masters;

  Routers(Configuration conf, MasterList masters) {
    this.conf = conf;
    this.masters = masters;
  }

  /**
   * Renews a lease that nobody holds. That counts as a write, which a Router refuses in safe mode,
   * and passes on to the NameNodes. Its beans would not do: on 2.10 they always say that it runs.
   */
  void requireServing(RollMember router) throws IOException {
    String address = router.host + ":" + Addresses.portOf(masters.web(router).asRouter().id());
    try (DistributedFileSystem files = new NameNodeRpc(conf, address).fileSystem()) {
      files.getClient().getNamenode().renewLease(files.getClient().getClientName());
    }
  }

  void requireSafeToStop(RollMember router, Collection<RollMember> stopping) throws IOException {
    List<RollMember> others = masters.all(Role.ROUTER);
    others.removeIf(other -> other.equals(router) || stopping.contains(other));
    Map<RollMember, String> failing = new LinkedHashMap<>();
    for (RollMember other : others) {
      Reasons.attempt(() -> requireServing(other)).ifPresent(why -> failing.put(other, why));
    }
    others.removeAll(failing.keySet());
    Reasons.require(
        router.isReplacedBy(others),
        "no other Router serves its clients"
            + (failing.isEmpty() ? "" : ": " + Reasons.list(failing)));
  }
}
