package dev.crossfade.it.replicas;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.FileSummary;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.INodeDirectorySection.DirEntry;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.INodeSection;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.INodeSection.INode;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.NameSystemSection;
import org.apache.hadoop.hdfs.server.namenode.INodeId;
import org.apache.hadoop.hdfs.util.MD5FileUtils;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.thirdparty.protobuf.ByteString;

/** Files of one block each, put straight into a new NameNode's image, as calls would be slow. */
public record GeneratedImage(int files, IntUnaryOperator replicationOfFile) {
  private static final int FILES_PER_DIRECTORY = 1_000;
  private static final long FIRST_BLOCK = (1L << 30) + 1;
  private static final long BLOCK_BYTES = 64L << 20;
  private static final long STAMP = 1_001;

  /** The blocks of the chosen files, which are numbered from 0. */
  public List<Block> blocks(IntPredicate chosen) {
    return new ArrayList<>(
        IntStream.range(0, files).filter(chosen).mapToObj(GeneratedImage::blockOf).toList());
  }

  private static Block blockOf(int file) {
    return new Block(FIRST_BLOCK + file, BLOCK_BYTES, STAMP);
  }

  /** Appends new versions of three sections, and a summary that points to them. */
  void writeInto(Path storage) throws IOException {
    Path file = storage.resolve("fsimage_0000000000000000000");
    byte[] empty = Files.readAllBytes(file);
    int end = empty.length - Integer.BYTES;
    FileSummary.Builder summary =
        FileSummary.parseDelimitedFrom(from(empty, end - ByteBuffer.wrap(empty).getInt(end)))
            .toBuilder();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(empty);
    for (int i = 0; i < summary.getSectionsCount(); i++) {
      FileSummary.Section section = summary.getSections(i);
      int start = out.size();
      rewrite(section.getName(), from(empty, section.getOffset()), out);
      if (out.size() > start) {
        summary.setSections(i, section.toBuilder().setOffset(start).setLength(out.size() - start));
      }
    }
    int start = out.size();
    summary.build().writeDelimitedTo(out);
    out.write(ByteBuffer.allocate(Integer.BYTES).putInt(out.size() - start).array());
    byte[] image = out.toByteArray();
    Files.write(file, image);
    MD5FileUtils.saveMD5File(file.toFile(), MD5Hash.digest(image));
  }

  private static InputStream from(byte[] image, long offset) {
    return new ByteArrayInputStream(image, (int) offset, image.length);
  }

  private void rewrite(String section, InputStream old, ByteArrayOutputStream out)
      throws IOException {
    switch (section) {
      case "NS_INFO" ->
          NameSystemSection.parseDelimitedFrom(old).toBuilder()
              .setGenstampV2(STAMP)
              .setLastAllocatedBlockId(FIRST_BLOCK + files)
              .build()
              .writeDelimitedTo(out);
      case "INODE" -> {
        INodeSection.parseDelimitedFrom(old).toBuilder()
            .setLastInodeId(fileId(files))
            .setNumInodes(1 + directories() + files)
            .build()
            .writeDelimitedTo(out);
        writeInodes(INode.parseDelimitedFrom(old), out);
      }
      case "INODE_DIR" -> writeChildren(out);
      default -> {}
    }
  }

  private void writeInodes(INode root, ByteArrayOutputStream out) throws IOException {
    root.writeDelimitedTo(out);
    for (int i = 0; i < directories(); i++) {
      named(directoryId(i), INode.Type.DIRECTORY)
          .setDirectory(root.getDirectory().toBuilder().setNsQuota(-1))
          .build()
          .writeDelimitedTo(out);
    }
    for (int i = 0; i < files; i++) {
      named(fileId(i), INode.Type.FILE)
          .setFile(
              INodeSection.INodeFile.newBuilder()
                  .setReplication(replicationOfFile.applyAsInt(i))
                  .setPreferredBlockSize(BLOCK_BYTES)
                  .setPermission(root.getDirectory().getPermission())
                  .addBlocks(PBHelperClient.convert(blockOf(i))))
          .build()
          .writeDelimitedTo(out);
    }
  }

  private static INode.Builder named(long id, INode.Type type) {
    return INode.newBuilder().setId(id).setType(type).setName(ByteString.copyFromUtf8("n" + id));
  }

  private void writeChildren(ByteArrayOutputStream out) throws IOException {
    DirEntry.Builder root = DirEntry.newBuilder().setParent(directoryId(-1));
    for (int i = 0; i < directories(); i++) {
      root.addChildren(directoryId(i));
      DirEntry.Builder directory = DirEntry.newBuilder().setParent(directoryId(i));
      IntStream.range(i * FILES_PER_DIRECTORY, Math.min(files, (i + 1) * FILES_PER_DIRECTORY))
          .forEach(file -> directory.addChildren(fileId(file)));
      directory.build().writeDelimitedTo(out);
    }
    root.build().writeDelimitedTo(out);
  }

  private int directories() {
    return (files + FILES_PER_DIRECTORY - 1) / FILES_PER_DIRECTORY;
  }

  /** They follow the root's. */
  private static long directoryId(int directory) {
    return INodeId.ROOT_INODE_ID + 1 + directory;
  }

  private long fileId(int file) {
    return directoryId(directories()) + file;
  }
}
