package dev.crossfade.it.clients;

import java.net.URI;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.VersionInfo;

/** Uses only what Hadoop 2.7 to 3.4 have, apart from the caller context. */
public final class StockCaller implements Caller {
  private final Configuration conf = new Configuration();

  @Override
  public void visit(String fileSystem, String user, String path, String context) throws Exception {
    if (!VersionInfo.getVersion().startsWith("2.7.")) {
      CallerContext.setCurrent(new CallerContext.Builder(context).build());
    }
    try (FileSystem files = connect(fileSystem, user)) {
      files.exists(new Path(path));
      files.mkdirs(new Path(path));
      files.exists(new Path(path));
    }
  }

  @Override
  public void create(String fileSystem, String user, String path) throws Exception {
    try (FileSystem files = connect(fileSystem, user)) {
      files.create(new Path(path)).close();
    }
  }

  @Override
  public double nanosPerCall(String fileSystem, int calls, int callsPerConnection)
      throws Exception {
    long start = System.nanoTime();
    for (int done = 0; done < calls; done += callsPerConnection) {
      try (FileSystem files = connect(fileSystem, "alice")) {
        for (int i = 0; i < callsPerConnection; i++) {
          files.getFileStatus(new Path("/"));
        }
      }
    }
    return (System.nanoTime() - start) / (double) calls;
  }

  /** The user is {@code NAME} or {@code NAME via SERVICE}. */
  private FileSystem connect(String fileSystem, String user) throws Exception {
    String[] names = user.split(" via ");
    UserGroupInformation real = UserGroupInformation.createRemoteUser(names[names.length - 1]);
    return (names.length == 1 ? real : UserGroupInformation.createProxyUser(names[0], real))
        .doAs(
            (PrivilegedExceptionAction<FileSystem>)
                () -> FileSystem.newInstance(URI.create(fileSystem), conf));
  }
}
