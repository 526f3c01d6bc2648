package dev.crossfade.it.support;

import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetClusterNodeLabelsRequest;
import org.apache.hadoop.yarn.api.protocolrecords.impl.pb.GetClusterNodeLabelsResponsePBImpl;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.AddToClusterNodeLabelsRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.ReplaceLabelsOnNodeRequest;

/** Node labels, as {@code yarn rmadmin} manages them. */
public final class Labels {
  private Labels() {}

  /** Lets the default queue use all nodes of a label. */
  public static void enable(Sandbox sandbox, String label) throws IOException {
    sandbox.set("yarn.node-labels.enabled", "true");
    sandbox.set(
        "yarn.node-labels.fs-store.root-dir",
        sandbox.directory().resolve("labels").toUri().toString());
    for (String queue : List.of("root", "root.default")) {
      String key = "yarn.scheduler.capacity." + queue + ".accessible-node-labels";
      sandbox.set(key, label).set(key + "." + label + ".capacity", "100");
    }
  }

  public static void add(Yarn yarn, String label, boolean exclusive) throws Exception {
    admin(yarn)
        .addToClusterNodeLabels(
            AddToClusterNodeLabelsRequest.newInstance(
                List.of(NodeLabel.newInstance(label, exclusive))));
  }

  public static void put(Yarn yarn, String node, String label) throws Exception {
    admin(yarn)
        .replaceLabelsOnNode(
            ReplaceLabelsOnNodeRequest.newInstance(Map.of(NodeId.fromString(node), Set.of(label))));
  }

  /** Hadoop 3's client skips the field in which 2.7 answers, and which all versions fill. */
  public static List<String> all(Yarn yarn) throws Exception {
    var response =
        (GetClusterNodeLabelsResponsePBImpl)
            ClientRMProxy.createRMProxy(yarn.conf(), ApplicationClientProtocol.class)
                .getClusterNodeLabels(GetClusterNodeLabelsRequest.newInstance());
    return response.getProto().getDeprecatedNodeLabelsList().stream().sorted().toList();
  }

  public static Set<String> of(Yarn yarn, String node) throws Exception {
    return yarn.client().getNodeToLabels().get(NodeId.fromString(node));
  }

  private static ResourceManagerAdministrationProtocol admin(Yarn yarn) throws IOException {
    return ClientRMProxy.createRMProxy(yarn.conf(), ResourceManagerAdministrationProtocol.class);
  }
}
