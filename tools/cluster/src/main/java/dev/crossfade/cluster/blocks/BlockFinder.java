package dev.crossfade.cluster.blocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.web.Endpoint;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hdfs.DFSClient;

/**
 * Asks one active NameNode for the blocks that an outage could make unreadable. It may name a block
 * more than once, keeps none in memory, and throws unless it has seen them all.
 */
public interface BlockFinder {
  /** How many blocks {@link #findAmong} takes. */
  int FEW = 100;

  /** Uses the agent in the NameNode, and without it reads the whole namespace. */
  static BlockFinder of(Endpoint web, DFSClient client) throws IOException {
    for (JsonNode patch : web.patches().path("Applied")) {
      if (patch.asText().equals("last-replicas")) {
        return new AgentListing(new Fsck(web));
      }
    }
    return new NamespaceWalk(client, new Fsck(web));
  }

  void findAll(Outage outage, Consumer<BlockReplicas> threatened) throws IOException;

  /** Looks again at a few that were found before, and at no others. */
  void findAmong(List<BlockReplicas> blocks, Outage outage, Consumer<BlockReplicas> threatened)
      throws IOException;

  /** Whether it can tell a replica that the NameNode has chosen to delete from a live one. */
  boolean seesExcessReplicas();
}
