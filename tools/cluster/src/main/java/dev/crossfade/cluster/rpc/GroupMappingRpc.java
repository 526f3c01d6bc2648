package dev.crossfade.cluster.rpc;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.tools.proto.GetUserMappingsProtocolProtos.GetGroupsForUserRequestProto;
import org.apache.hadoop.tools.protocolPB.GetUserMappingsProtocolPB;

/** The call behind {@code hdfs groups}. */
public final class GroupMappingRpc {
  private GroupMappingRpc() {}

  /** A user's groups, as the NameNode at this address finds them. */
  public static List<String> groupsOf(Configuration conf, String nameNode, String user)
      throws IOException {
    Configuration own = new Configuration(conf);
    own.set(
        "hadoop.security.service.user.name.key", conf.get("dfs.namenode.kerberos.principal", ""));
    GetGroupsForUserRequestProto request =
        GetGroupsForUserRequestProto.newBuilder().setUser(user).build();
    return ProtobufCalls.send(
            own,
            nameNode,
            GetUserMappingsProtocolPB.class,
            server -> server.getGroupsForUser(null, request))
        .getGroupsList();
  }
}
