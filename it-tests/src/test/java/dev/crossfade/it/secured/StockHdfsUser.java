package dev.crossfade.it.secured;

import dev.crossfade.it.support.Kerberos;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DFSInputStream;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.util.VersionInfo;

/** Runs on any Hadoop from 2.7 on. */
public final class StockHdfsUser implements HdfsUser {
  private static final int BLOCK = 16 << 20;
  private static final int REPEATS_OVER_10_MB = 71;

  private final byte[] content = new byte[150_000];
  private DistributedFileSystem hdfs;

  public StockHdfsUser() {
    new Random(1).nextBytes(content);
  }

  @Override
  public void logIn() throws IOException {
    Login.as(Kerberos.HDFS).setPermission(new Path("/"), new FsPermission((short) 01777));
    hdfs = Login.as("alice");
  }

  @Override
  public List<Integer> write(String file, int replicas) throws IOException {
    try (FSDataOutputStream out = create(file, replicas)) {
      return send(out, 0, content.length);
    }
  }

  @Override
  public void writeTo(String file, int dataNode) throws IOException {
    writeRepeats(file, dataNode, 1);
  }

  @Override
  public void writeLargeTo(String file, int dataNode) throws IOException {
    writeRepeats(file, dataNode, REPEATS_OVER_10_MB);
  }

  private void writeRepeats(String file, int dataNode, int repeats) throws IOException {
    try (FSDataOutputStream out = create(file, 1, new InetSocketAddress("127.0.0.1", dataNode))) {
      for (int i = 1; i < repeats; i++) {
        out.write(content);
      }
      List<Integer> pipeline = send(out, 0, content.length);
      if (!pipeline.equals(List.of(dataNode))) {
        throw new IOException("The block went to " + pipeline + ", not to " + dataNode);
      }
    }
  }

  @Override
  public List<List<Integer>> writeThroughFailure(String file, int replicas) throws IOException {
    try (FSDataOutputStream out = create(file, replicas)) {
      List<Integer> before = send(out, 0, content.length / 2);
      Object stream = out.getWrappedStream();
      // The socket moved into the streamer after 2.7.
      Object owner =
          VersionInfo.getVersion().startsWith("2.7.") ? stream : field(stream, "streamer");
      ((Socket) field(owner, "s")).close();
      return List.of(before, send(out, content.length / 2, content.length));
    }
  }

  @Override
  public void abandon(String file, int replicas) throws IOException {
    send(create(file, replicas), 0, content.length);
  }

  private FSDataOutputStream create(String file, int replicas, InetSocketAddress... favoured)
      throws IOException {
    return hdfs.create(
        new Path(file),
        FsPermission.getFileDefault(),
        true,
        4096,
        (short) replicas,
        BLOCK,
        null,
        favoured.length == 0 ? null : favoured);
  }

  private List<Integer> send(FSDataOutputStream out, int from, int to) throws IOException {
    out.write(content, from, to - from);
    out.hflush();
    return portsOf(((DFSOutputStream) out.getWrappedStream()).getPipeline());
  }

  @Override
  public boolean recoverLease(String file) throws IOException {
    return hdfs.isFileClosed(new Path(file)) || hdfs.recoverLease(new Path(file));
  }

  @Override
  @SuppressWarnings("unchecked")
  public void readFrom(String file, int dataNode) throws IOException {
    try (DFSInputStream in = hdfs.getClient().open(file)) {
      var avoided = (Map<DatanodeInfo, DatanodeInfo>) field(in, "deadNodes");
      for (DatanodeInfo holder : locations(file)) {
        if (holder.getXferPort() != dataNode) {
          avoided.put(holder, holder);
        }
      }
      byte[] read = new byte[content.length];
      do {
        new DataInputStream(in).readFully(read);
        if (!Arrays.equals(read, content)) {
          throw new IOException(file + " has other bytes than were written");
        }
      } while (in.available() > 0);
      if (in.getCurrentDatanode().getXferPort() != dataNode) {
        throw new IOException("The client had to turn from " + dataNode + " to another DataNode");
      }
    }
  }

  @Override
  public String checksum(String file) throws IOException {
    return hdfs.getFileChecksum(new Path(file)).toString();
  }

  @Override
  public void setReplicas(String file, int replicas) throws IOException {
    hdfs.setReplication(new Path(file), (short) replicas);
  }

  @Override
  public List<Integer> holders(String file) throws IOException {
    return portsOf(locations(file));
  }

  @Override
  public void delete(String file) throws IOException {
    hdfs.delete(new Path(file), true);
  }

  private DatanodeInfo[] locations(String file) throws IOException {
    LocatedBlock block = hdfs.getClient().getLocatedBlocks(file, 0).get(0);
    try {
      // Its return type differs between versions.
      return (DatanodeInfo[]) LocatedBlock.class.getMethod("getLocations").invoke(block);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  private static List<Integer> portsOf(DatanodeInfo[] nodes) {
    return Stream.of(nodes).map(DatanodeInfo::getXferPort).toList();
  }

  private static Object field(Object owner, String name) throws IOException {
    try {
      Field field = owner.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }
}
