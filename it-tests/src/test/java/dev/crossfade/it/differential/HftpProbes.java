package dev.crossfade.it.differential;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/** Uses {@code hftp://}. It links on every release, and uses no test library. */
public final class HftpProbes {
  private static final Path WORDS = new Path("/files/odd +%20&;=#?\u00e9<'name/words");
  private static final Path SECRET = new Path("/private/secret");
  private static final int BLOCK = 1 << 20;

  private final Transcript transcript = new Transcript();
  private final Configuration conf = new HdfsConfiguration();
  private final URI address = URI.create("hftp://" + conf.get("dfs.namenode.http-address"));
  private final byte[] content = new byte[2 * BLOCK + 1000];

  private HftpProbes() {
    new Random(1).nextBytes(content);
  }

  /** Takes the file for the transcript, and then names, reads, tokens, or a token for a task. */
  public static void main(String[] arguments) throws Exception {
    HftpProbes probes = new HftpProbes();
    for (String part : List.of(arguments).subList(1, arguments.length)) {
      switch (part) {
        case "names" -> probes.names();
        case "reads" -> probes.reads();
        case "tokens" -> probes.tokens();
        default -> probes.asTask(part);
      }
    }
    probes.transcript.write(java.nio.file.Path.of(arguments[0]));
  }

  private void names() throws IOException {
    FileSystem hdfs = FileSystem.get(conf);
    for (Path file : List.of(WORDS, SECRET, new Path("/files/empty"))) {
      hdfs.create(file).close();
      hdfs.setTimes(file, 5_000, 6_000);
    }
    hdfs.setPermission(SECRET.getParent(), new FsPermission((short) 0700));
    for (int i = 0; i <= 10; i++) {
      hdfs.mkdirs(new Path("/many/" + i));
    }
    // Hadoop 3 names another part of the path in its refusal.
    transcript.call(
        "a file in a closed directory",
        () -> {
          try {
            return Transcript.as(
                "alice", () -> FileSystem.get(address, conf).getFileStatus(SECRET));
          } catch (RemoteException e) {
            return e.getClassName();
          }
        });
    new Script(transcript, conf, Map.of("hftp", address.toString())).run("hftp.txt", "");
  }

  private void reads() throws IOException {
    FileSystem hdfs = FileSystem.get(conf);
    for (Path file : List.of(WORDS, SECRET)) {
      try (OutputStream out = hdfs.create(file, true, 4096, (short) 1, BLOCK)) {
        out.write(content);
      }
    }
    hdfs.create(new Path("/empty")).close();
    hdfs.setPermission(SECRET.getParent(), new FsPermission((short) 0700));
    FileSystem hftp = FileSystem.get(address, conf);
    transcript.call("read", () -> isWhole(hftp.open(WORDS)));
    transcript.call("read nothing", () -> hftp.open(new Path("/empty")).read() == -1);
    transcript.call(
        "seek",
        () -> {
          try (FSDataInputStream in = hftp.open(WORDS)) {
            in.seek(BLOCK + 5);
            boolean forward = in.read() == (content[BLOCK + 5] & 0xff);
            in.seek(3);
            return forward
                && Arrays.equals(in.readAllBytes(), Arrays.copyOfRange(content, 3, content.length));
          }
        });
    transcript.call(
        "checksum", () -> hftp.getFileChecksum(WORDS).equals(hdfs.getFileChecksum(WORDS)));
    transcript.refusal("read a directory", () -> hftp.open(WORDS.getParent()));
  }

  private boolean isWhole(InputStream stream) throws IOException {
    try (InputStream in = stream) {
      return Arrays.equals(in.readAllBytes(), content);
    }
  }

  /** Leaves one valid token of alice's, and one that is cancelled. */
  private void tokens() throws Exception {
    UserGroupInformation alice =
        UserGroupInformation.loginUserFromKeytabAndReturnUGI(
            "alice", conf.get("dfs.namenode.keytab.file"));
    PrivilegedExceptionAction<Token<?>> issue =
        () -> FileSystem.get(address, conf).getDelegationToken("hdfs");
    Token<?> valid = alice.doAs(issue);
    Token<?> cancelled = alice.doAs(issue);
    transcript.call("valid token", valid::encodeToUrlString);
    transcript.call("cancelled token", cancelled::encodeToUrlString);
    transcript.call("renew", () -> valid.renew(conf) > System.currentTimeMillis());
    transcript.refusal(
        "renew as another",
        () -> alice.doAs((PrivilegedExceptionAction<?>) () -> valid.renew(conf)));
    cancelled.cancel(conf);
    transcript.refusal("renew a cancelled token", () -> cancelled.renew(conf));
  }

  /** A task has only what its client has fetched. */
  private void asTask(String text) throws Exception {
    UserGroupInformation task = UserGroupInformation.createRemoteUser("alice");
    if (UserGroupInformation.isSecurityEnabled()) {
      Token<?> token = new Token<>();
      token.decodeFromUrlString(text);
      task.addToken(token);
    }
    PrivilegedExceptionAction<FileSystem> hftp = () -> FileSystem.get(address, conf);
    transcript.call("read as a task", () -> isWhole(task.doAs(hftp).open(WORDS)));
    transcript.call(
        "list as a task",
        () ->
            task.doAs(hftp)
                .listStatus(WORDS.getParent())[0]
                .getPath()
                .equals(WORDS.makeQualified(address, WORDS)));
    transcript.refusal(
        "read another's file as a task", () -> isWhole(task.doAs(hftp).open(SECRET)));
  }
}
