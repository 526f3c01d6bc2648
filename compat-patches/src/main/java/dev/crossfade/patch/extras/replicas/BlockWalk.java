package dev.crossfade.patch.extras.replicas;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.server.blockmanagement.DatanodeDescriptor;
import org.apache.hadoop.hdfs.server.blockmanagement.DatanodeStorageInfo;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.NameNode.OperationCategory;
import org.apache.hadoop.hdfs.server.protocol.DatanodeStorage;
import org.jspecify.annotations.Nullable;

/**
 * Visits the blocks of some DataNodes in short holds of the read lock. It may visit a block twice.
 *
 * <p>A storage's blocks are a linked list, which changes between two holds. A block can leave it
 * anywhere, but enters only at the head. So a walk goes on after the latest visited block that is
 * still there, and a second pass reads from the new head to the former one. Only a full block
 * report reorders the list, and that storage is then read again.
 */
final class BlockWalk {
  private static final long HOLD_NANOS = 2_000_000;

  /** Without it, each write would wait for a hold. */
  private static final long PAUSE_MILLIS = 1;

  /** How many blocks mark a place in a list, as some may be deleted meanwhile. */
  private static final int MARKS = 500;

  private static final int MAX_PASSES = 5;

  private static final int CHARS_PER_WRITE = 512;

  private BlockWalk() {}

  static void listAll(
      FSNamesystem namesystem, Set<String> stopping, Set<String> staying, PrintWriter out)
      throws IOException {
    IdentityHashMap<DatanodeStorageInfo, Integer> reports = new IdentityHashMap<>();
    IdentityHashMap<DatanodeStorageInfo, Set<Block>> heads = new IdentityHashMap<>();
    for (int pass = 1; pass <= MAX_PASSES; pass++) {
      List<DatanodeStorageInfo> storages = storagesOf(stopping, namesystem);
      listOpenFiles(namesystem, stopping, staying, out);
      boolean isWhole = pass > 1;
      for (DatanodeStorageInfo storage : storages) {
        Integer before = storage.getBlockReportCount();
        Set<Block> end = heads.remove(storage);
        if (!before.equals(reports.put(storage, before)) || end == null) {
          end = Collections.emptySet();
        }
        Set<Block> head = listStorage(storage, end, namesystem, stopping, staying, out);
        if (head != null && before == storage.getBlockReportCount()) {
          head.addAll(end);
          heads.put(storage, head);
        } else {
          isWhole = false;
        }
      }
      if (isWhole) {
        return;
      }
    }
    throw new IOException("block reports keep changing the list of blocks");
  }

  private static List<DatanodeStorageInfo> storagesOf(Set<String> nodes, FSNamesystem namesystem)
      throws IOException {
    List<DatanodeStorageInfo> storages = new ArrayList<>();
    Object manager = namesystem.getBlockManager().getDatanodeManager();
    lock(namesystem);
    try {
      for (String uuid : nodes) {
        DatanodeDescriptor node =
            (DatanodeDescriptor) Members.call(manager, "getDatanode", uuid, null);
        if (node == null) {
          throw new IOException("the DataNode " + uuid + " has not registered");
        }
        boolean hasReported = node.getStorageInfos().length > 0;
        for (DatanodeStorageInfo storage : node.getStorageInfos()) {
          hasReported &=
              storage.getBlockReportCount() > 0
                  || Members.get(storage, "getState") == DatanodeStorage.State.FAILED;
          storages.add(storage);
        }
        if (!hasReported) {
          throw new IOException(
              node.getHostName() + ":" + node.getXferPort() + " has not sent its block report yet");
        }
      }
    } finally {
      namesystem.readUnlock();
    }
    return storages;
  }

  /**
   * Goes from the head to one of the blocks in {@code end}, or else to the tail. It returns the
   * first blocks that it saw, or null if it has lost its place.
   */
  private static @Nullable Set<Block> listStorage(
      DatanodeStorageInfo storage,
      Set<Block> end,
      FSNamesystem namesystem,
      Set<String> stopping,
      Set<String> staying,
      PrintWriter out)
      throws IOException {
    Set<Block> head = Collections.newSetFromMap(new IdentityHashMap<Block, Boolean>());
    Deque<Block> latest = new ArrayDeque<>();
    StringBuilder lines = new StringBuilder();
    boolean isDone = false;
    while (!isDone) {
      long deadline = lock(namesystem);
      try {
        while (!latest.isEmpty() && indexOf(storage, latest.getLast()) < 0) {
          latest.removeLast();
        }
        if (latest.isEmpty() && !head.isEmpty()) {
          return null;
        }
        do {
          Block block = after(latest.peekLast(), storage);
          if (block == null || end.contains(block)) {
            isDone = true;
            break;
          }
          BlockLines.addIfAtRisk(block, namesystem, stopping, staying, lines);
          mark(block, head, latest);
        } while (System.nanoTime() - deadline < 0);
      } finally {
        namesystem.readUnlock();
      }
      send(lines, out);
    }
    return head;
  }

  private static void mark(Block block, Set<Block> head, Deque<Block> latest) {
    latest.addLast(block);
    if (head.size() < MARKS) {
      head.add(block);
    }
    if (latest.size() > MARKS) {
      latest.removeFirst();
    }
  }

  private static @Nullable Block after(@Nullable Block block, DatanodeStorageInfo storage)
      throws IOException {
    return (Block)
        (block == null
            ? Members.call(storage, "blockList")
            : Members.call(block, "getNext", indexOf(storage, block), null));
  }

  private static int indexOf(DatanodeStorageInfo storage, Block block) throws IOException {
    return (Integer) Members.get(block, "findStorageInfo", storage, null);
  }

  /** A block that is being written is in no storage's list. */
  private static void listOpenFiles(
      FSNamesystem namesystem, Set<String> stopping, Set<String> staying, PrintWriter out)
      throws IOException {
    Iterator<?> files = openFiles(namesystem).iterator();
    StringBuilder lines = new StringBuilder();
    while (files.hasNext()) {
      long deadline = lock(namesystem);
      try {
        do {
          for (Block block : blocksOf(files.next(), namesystem)) {
            if (BlockLines.isOpen(block)) {
              BlockLines.addIfAtRisk(block, namesystem, stopping, staying, lines);
            }
          }
        } while (files.hasNext() && System.nanoTime() - deadline < 0);
      } finally {
        namesystem.readUnlock();
      }
      send(lines, out);
    }
  }

  /** Their ids, or on Apache's 2.7 their paths. */
  private static List<?> openFiles(FSNamesystem namesystem) throws IOException {
    Object leases = Members.get(namesystem, "leaseManager");
    String byFile = Members.has(leases, "leasesById") ? "leasesById" : "sortedLeasesByPath";
    synchronized (leases) {
      return new ArrayList<>(((Map<?, ?>) Members.get(leases, byFile)).keySet());
    }
  }

  private static Block[] blocksOf(Object idOrPath, FSNamesystem namesystem) throws IOException {
    INode file =
        idOrPath instanceof Long
            ? namesystem.getFSDirectory().getInode((Long) idOrPath)
            : namesystem.getFSDirectory().getINode((String) idOrPath);
    Object blocks = file == null || !file.isFile() ? null : Members.call(file, "getBlocks");
    return blocks == null ? new Block[0] : (Block[]) blocks;
  }

  /** For as many ids as fit into a request. */
  static void listSome(
      Set<String> ids,
      FSNamesystem namesystem,
      Set<String> stopping,
      Set<String> staying,
      PrintWriter out)
      throws IOException {
    StringBuilder lines = new StringBuilder();
    lock(namesystem);
    try {
      for (String id : ids) {
        Block wanted = new Block(Long.parseLong(id));
        Block block =
            (Block) Members.call(namesystem.getBlockManager(), "getStoredBlock", wanted, null);
        if (block != null) {
          BlockLines.addIfAtRisk(block, namesystem, stopping, staying, lines);
        }
      }
    } finally {
      namesystem.readUnlock();
    }
    send(lines, out);
  }

  /** Returns the time at which to let go. It throws if the NameNode has become a standby. */
  private static long lock(FSNamesystem namesystem) throws IOException {
    namesystem.readLock();
    try {
      namesystem.checkOperation(OperationCategory.READ);
    } catch (IOException | RuntimeException e) {
      namesystem.readUnlock();
      throw e;
    }
    return System.nanoTime() + HOLD_NANOS;
  }

  /**
   * Sends and clears the lines, but never under the lock, as the caller may read slowly. An empty
   * line shows it progress.
   */
  private static void send(StringBuilder lines, PrintWriter out) throws IOException {
    // A copy of a million lines would bring on a garbage collection, which prolongs a hold.
    char[] part = new char[Math.min(lines.length(), CHARS_PER_WRITE)];
    for (int start = 0; start < lines.length(); start += part.length) {
      int end = Math.min(start + part.length, lines.length());
      lines.getChars(start, end, part, 0);
      out.write(part, 0, end - start);
    }
    out.println();
    lines.setLength(0);
    if (out.checkError()) {
      throw new IOException("the caller has gone");
    }
    try {
      Thread.sleep(PAUSE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the NameNode is stopping");
    }
  }
}
