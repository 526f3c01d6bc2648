package dev.crossfade.it.secured;

import java.io.IOException;
import java.util.List;

/** What alice does with HDFS. Every file has the same bytes, and DataNodes go by their ports. */
public interface HdfsUser {
  /** Logs in afresh, once the superuser has let everyone create directories at the root. */
  void logIn() throws IOException;

  /** Returns the pipeline that took the last byte. */
  List<Integer> write(String file, int replicas) throws IOException;

  /** Writes a single replica. */
  void writeTo(String file, int dataNode) throws IOException;

  /** Likewise, and repeats the bytes until the block is one that a Balancer would move. */
  void writeLargeTo(String file, int dataNode) throws IOException;

  /** Loses its connection halfway. Returns the pipelines before and after. */
  List<List<Integer>> writeThroughFailure(String file, int replicas) throws IOException;

  /** Writes every byte, and never closes. */
  void abandon(String file, int replicas) throws IOException;

  /** Says whether the file is closed by now. */
  boolean recoverLease(String file) throws IOException;

  /** Throws unless that DataNode serves the right bytes. */
  void readFrom(String file, int dataNode) throws IOException;

  String checksum(String file) throws IOException;

  void setReplicas(String file, int replicas) throws IOException;

  List<Integer> holders(String file) throws IOException;

  void delete(String file) throws IOException;
}
