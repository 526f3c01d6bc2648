package dev.crossfade.cluster.blocks;

import static java.util.stream.Collectors.joining;

import dev.crossfade.cluster.blocks.BlockReplicas.Replica;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Has the patch {@code last-replicas} go through the stopping nodes' blocks in the NameNode. */
final class AgentListing implements BlockFinder {
  private static final String ERROR = "error ";

  private final Fsck fsck;

  AgentListing(Fsck fsck) {
    this.fsck = fsck;
  }

  @Override
  public void findAll(Outage outage, Consumer<BlockReplicas> threatened) throws IOException {
    ask("", outage, threatened);
  }

  @Override
  public void findAmong(
      List<BlockReplicas> blocks, Outage outage, Consumer<BlockReplicas> threatened)
      throws IOException {
    ask(
        blocks.stream().map(block -> String.valueOf(block.id)).collect(joining(",")),
        outage,
        threatened);
  }

  @Override
  public boolean seesExcessReplicas() {
    return true;
  }

  private void ask(String blockIds, Outage outage, Consumer<BlockReplicas> threatened)
      throws IOException {
    String request =
        String.join(
            ";",
            "crossfade-last-replicas-1",
            String.valueOf(outage.silence.toMillis()),
            String.join(",", outage.stopping),
            String.join(",", outage.down),
            blockIds);
    try (BufferedReader answer = fsck.askAgent(request)) {
      for (String line = answer.readLine(); !"end".equals(line); line = answer.readLine()) {
        if (line == null) {
          throw new IOException("its list of blocks has no end");
        } else if (line.startsWith(ERROR)) {
          throw new IOException(line.substring(ERROR.length()));
        } else if (line.startsWith("block ")) {
          BlockReplicas block = parse(line);
          if (outage.threatens(block)) {
            threatened.accept(block);
          }
        }
      }
    }
  }

  /** Reads {@code block ID FILE_ID IS_OPEN IS_STRIPED WANTED UUID/PART/IS_LIVE...}. */
  private static BlockReplicas parse(String line) throws IOException {
    try {
      String[] words = line.split(" ", -1);
      List<Replica> replicas = new ArrayList<>();
      for (int i = 6; i < words.length; i++) {
        String[] replica = words[i].split("/", -1);
        replicas.add(
            new Replica(
                replica[0], Integer.parseInt(replica[1]), Boolean.parseBoolean(replica[2])));
      }
      long fileId = Long.parseLong(words[2]);
      return new BlockReplicas(
          Long.parseLong(words[1]),
          fileId,
          BlockReplicas.pathOf(fileId),
          Boolean.parseBoolean(words[3]),
          Boolean.parseBoolean(words[4]),
          Integer.parseInt(words[5]),
          replicas);
    } catch (NumberFormatException | ArrayIndexOutOfBoundsException e) {
      throw new IOException("its list of blocks breaks off in a line", e);
    }
  }
}
