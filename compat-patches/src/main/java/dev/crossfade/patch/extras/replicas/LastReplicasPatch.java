package dev.crossfade.patch.extras.replicas;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.blockmanagement.DatanodeDescriptor;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.NameNode;

/**
 * Stock Hadoop lists a DataNode's blocks only for the Balancer: in one hold of the lock, without
 * open blocks, and with corrupt replicas as if they were good. Now {@code /fsck} also tells the
 * superuser which blocks depend on some DataNodes. Its {@code path} is then
 *
 * <pre>crossfade-last-replicas-1;HEARTBEAT_MILLIS;STOPPING_UUIDS;DOWN_UUIDS;BLOCK_IDS</pre>
 *
 * <p>with commas in the lists. Without ids, it looks at all blocks of the stopping nodes. The
 * answer is a {@linkplain BlockLines line for each block}, and then {@code end} or {@code error
 * MESSAGE}. Hadoop's own fsck then runs as usual, and writes the audit log.
 */
final class LastReplicasPatch extends Patch {
  LastReplicasPatch() {
    super(
        Declaration.extra("last-replicas"),
        new Change("hdfs.server.namenode.NamenodeFsck", "fsck()", Answer.class)
            .in(ProcessType.NAME_NODE)
            // Before HDFS-13671, Hadoop 3 has a storage's blocks in a tree.
            .assuming("hdfs.server.blockmanagement.DatanodeStorageInfo", "moveBlockToHead"));
  }

  static final class Answer {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("namenode") NameNode nameNode,
        @Advice.FieldValue("path") String path,
        @Advice.FieldValue("out") PrintWriter out) {
      if (path.startsWith("crossfade-last-replicas-1;")) {
        answer(nameNode.getNamesystem(), path.split(";", -1), out);
      }
    }

    static void answer(FSNamesystem namesystem, String[] request, PrintWriter out) {
      try {
        Members.call(namesystem, "checkSuperuserPrivilege");
        Set<String> stopping = listIn(request[2]);
        Set<String> staying = heardWithin(Long.parseLong(request[1]), namesystem);
        staying.removeAll(stopping);
        staying.removeAll(listIn(request[3]));
        if (request[4].isEmpty()) {
          BlockWalk.listAll(namesystem, stopping, staying, out);
        } else {
          BlockWalk.listSome(listIn(request[4]), namesystem, stopping, staying, out);
        }
        out.println("end");
      } catch (IOException e) {
        out.println("error " + e.getMessage());
      } catch (RuntimeException e) {
        out.println("error " + e);
      }
    }

    static Set<String> listIn(String text) {
      return new HashSet<>(Arrays.asList(text.split(",")));
    }

    static Set<String> heardWithin(long millis, FSNamesystem namesystem) {
      List<DatanodeDescriptor> live = new ArrayList<>();
      namesystem.getBlockManager().getDatanodeManager().fetchDatanodes(live, null, false);
      Set<String> heard = new HashSet<>();
      for (DatanodeDescriptor node : live) {
        if (!node.isStale(millis)) {
          heard.add(node.getDatanodeUuid());
        }
      }
      return heard;
    }
  }
}
