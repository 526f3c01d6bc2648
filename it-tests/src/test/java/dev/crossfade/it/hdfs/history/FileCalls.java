package dev.crossfade.it.hdfs.history;

import static dev.crossfade.it.hdfs.history.OpenFile.WRITER;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.crypto.CryptoProtocolVersion;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.XAttrSetFlag;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsCreateModes;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.XAttrHelper;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.hdfs.protocol.LastBlockWithStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.io.EnumSetWritable;

/**
 * Sends the lines of a history that concern paths. A line is a method of {@code ClientProtocol}
 * with its arguments, but for {@code put}, {@code extend} and {@code write}, which take bytes.
 */
final class FileCalls {
  private final Session session;
  private final PlayedDataNode dataNode;

  /** By the path that each had when it was opened, as a client knows no other. */
  private final Map<String, OpenFile> open = new HashMap<>();

  FileCalls(Session session, PlayedDataNode dataNode) {
    this.session = session;
    this.dataNode = dataNode;
  }

  Set<String> openPaths() {
    return open.keySet();
  }

  void send(String method, String path, String[] rest) throws IOException {
    switch (method) {
      case "put" -> {
        create(path, "OVERWRITE", "1");
        writeAndClose(path, rest[0]);
      }
      case "extend" -> {
        append(path, "APPEND");
        writeAndClose(path, rest[0]);
      }
      case "create" -> create(path, rest);
      case "append" -> append(path, rest[0]);
      case "write" -> stream(path).write(rest[0]);
      case "fsync" -> stream(path).fsync();
      case "abandonBlock" -> stream(path).abandonBlock();
      case "updatePipeline" -> stream(path).updatePipeline();
      case "complete" -> writeAndClose(path, "");
      case "recoverLease" -> session.call(method, path, "other");
      case "truncate" -> session.call(method, path, Long.parseLong(rest[0]), "other");
      case "concat" -> session.call(method, path, rest);
      case "reportBadBlocks" -> reportBadBlocks(path);
      case "getBlockLocations" -> session.call(method, path, 0, 1);
      case "mkdirs" -> session.call(method, path, withUmask(0777), true);
      case "delete" -> session.call(method, path, true);
      case "rename2" ->
          session.call(
              method,
              path,
              rest[0],
              Arrays.stream(rest).skip(1).map(Rename::valueOf).toArray(Rename[]::new));
      case "createSymlink" ->
          session.call(method, rest[0], path, new FsPermission((short) 0755), true);
      default -> setAttribute(method, path, rest);
    }
  }

  private void setAttribute(String method, String path, String[] rest) throws IOException {
    switch (method) {
      case "setReplication" -> session.call(method, path, Short.parseShort(rest[0]));
      case "setPermission" ->
          session.call(method, path, new FsPermission(Short.parseShort(rest[0], 8)));
      case "setTimes" ->
          session.call(method, path, Long.parseLong(rest[0]), Long.parseLong(rest[1]));
      case "setQuota" ->
          session.call(
              method,
              path,
              rest.length > 2 ? HdfsConstants.QUOTA_DONT_SET : Long.parseLong(rest[0]),
              Long.parseLong(rest[1]),
              rest.length > 2 ? StorageType.valueOf(rest[2]) : null);
      case "setAcl", "modifyAclEntries", "removeAclEntries" ->
          session.call(method, path, AclEntry.parseAclSpec(rest[0], !method.startsWith("remove")));
      case "setXAttr" ->
          session.call(
              method,
              path,
              XAttrHelper.buildXAttr(rest[0], rest.length > 1 ? rest[1].getBytes(UTF_8) : null),
              EnumSet.allOf(XAttrSetFlag.class));
      case "removeXAttr" -> session.call(method, path, XAttrHelper.buildXAttr(rest[0]));
      case "reencryptEncryptionZone" -> Reencryption.run(session, path, rest[0].equals("CANCEL"));
      default -> {
        Object[] texts = new Object[1 + rest.length];
        texts[0] = path;
        System.arraycopy(rest, 0, texts, 1, rest.length);
        session.call(method, texts);
      }
    }
  }

  /** The words are a flag, the replication, and perhaps a storage policy. */
  private void create(String path, String... words) throws IOException {
    Object status =
        session.call(
            "create",
            path,
            withUmask(0666),
            WRITER,
            new EnumSetWritable<>(EnumSet.of(CreateFlag.CREATE, CreateFlag.valueOf(words[0]))),
            true,
            Short.parseShort(words[1]),
            OpenFile.BLOCK_SIZE,
            CryptoProtocolVersion.supported(),
            null,
            words.length > 2 ? words[2] : null);
    open.put(path, new OpenFile(session, dataNode, path, status));
  }

  private void append(String path, String flag) throws IOException {
    EnumSet<CreateFlag> flags = EnumSet.of(CreateFlag.APPEND, CreateFlag.valueOf(flag));
    LastBlockWithStatus answer = session.call("append", path, WRITER, new EnumSetWritable<>(flags));
    open.put(path, new OpenFile(session, dataNode, path, answer.getFileStatus()));
    stream(path).continueAfter(answer.getLastBlock(), flags.contains(CreateFlag.NEW_BLOCK));
  }

  private void writeAndClose(String path, String bytes) throws IOException {
    OpenFile file = stream(path);
    open.remove(path);
    file.write(bytes);
    file.complete();
  }

  private OpenFile stream(String path) throws IOException {
    if (!open.containsKey(path)) {
      throw new FileNotFoundException(path + " is not open");
    }
    return open.get(path);
  }

  /** Names no replica, as the one DataNode's bytes must stay readable. */
  private void reportBadBlocks(String path) throws IOException {
    LocatedBlocks blocks = session.call("getBlockLocations", path, 0, 1);
    Object bad =
        blocks.getLocatedBlocks().stream()
            .map(block -> new LocatedBlock(block.getBlock(), new DatanodeInfo[0]))
            .toArray(LocatedBlock[]::new);
    session.call("reportBadBlocks", bad);
  }

  /** A Hadoop 3 client also sends the mode before the umask, which a default ACL then uses. */
  private Object withUmask(int mode) {
    FsPermission masked = new FsPermission((short) (mode & ~022));
    return session.isHadoop3()
        ? (Object) FsCreateModes.create(masked, new FsPermission((short) mode))
        : (Object) masked;
  }
}
