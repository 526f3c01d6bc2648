package dev.crossfade.it.hdfs;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * One client's random changes to a tree of its own. Its model takes a change only once HDFS has
 * acknowledged it. The one change that a crash cuts short may have happened or not.
 */
public final class Workload {
  private static final int MOST_PATHS = 25;
  private static final int MOST_SNAPSHOTS = 3;
  private static final String RENAMED = "-renamed";

  private final Hdfs hdfs;
  private final Random random;
  private Model model;
  private DistributedFileSystem files;
  private FSDataOutputStream stream;
  private String openFile;

  /** The model if the change under way took effect. */
  private Model pending;

  private int names;
  private int acknowledged;

  private interface Request {
    void send() throws IOException;
  }

  public Workload(Hdfs hdfs, long seed) throws IOException {
    this.hdfs = hdfs;
    this.random = new Random(seed);
    String root = "/seed-" + seed;
    files = hdfs.newClient();
    files.mkdirs(path(root));
    files.allowSnapshot(path(root));
    model = new Model(root, new TreeMap<>(hdfs.read(root)));
    pending = model;
  }

  public void step() throws IOException {
    List<String> paths = model.paths(entry -> true);
    int dice = random.nextInt(100);
    if (paths.size() < 3 || dice < 10) {
      String directory = newPath();
      apply(model.create(directory, null), () -> files.mkdirs(path(directory)));
    } else if (dice < 15 || paths.size() > MOST_PATHS) {
      String doomed = anyOf(paths);
      close();
      apply(model.delete(doomed), () -> assertThat(files.delete(path(doomed), true)).isTrue());
    } else if (dice < 55) {
      write();
    } else if (dice < 60) {
      close();
      truncate();
    } else if (dice < 70) {
      rename();
    } else if (dice < 74) {
      close();
      snapshot();
    } else {
      setAttribute(anyOf(paths));
    }
  }

  private void write() throws IOException {
    if (stream == null) {
      open();
    }
    byte[] bytes = new byte[1 + random.nextInt(Hdfs.BLOCK_SIZE)];
    random.nextBytes(bytes);
    apply(
        model.append(openFile, new String(bytes, ISO_8859_1)),
        () -> {
          stream.write(bytes);
          stream.hflush();
        });
    if (random.nextInt(3) == 0) {
      close();
    }
  }

  private void open() throws IOException {
    List<String> existing = model.paths(Entry::isFile);
    if (existing.isEmpty() || random.nextBoolean()) {
      openFile = newPath();
      apply(model.create(openFile, ""), () -> stream = files.create(path(openFile), false));
    } else {
      openFile = anyOf(existing);
      apply(model, () -> stream = files.append(path(openFile)));
    }
  }

  private void close() throws IOException {
    if (stream != null) {
      apply(model, stream::close);
      stream = null;
      openFile = null;
    }
  }

  /** To a whole block, which is done at once. */
  private void truncate() throws IOException {
    List<String> longer =
        model.paths(entry -> entry.isFile() && entry.content().length() > Hdfs.BLOCK_SIZE).stream()
            .filter(file -> !(file.endsWith(RENAMED) && hasSnapshotsOnHadoop2()))
            .toList();
    if (!longer.isEmpty()) {
      String file = anyOf(longer);
      apply(
          model.change(
              file, entry -> entry.withContent(entry.content().substring(0, Hdfs.BLOCK_SIZE))),
          () -> assertThat(files.truncate(path(file), Hdfs.BLOCK_SIZE)).isTrue());
    }
  }

  private void rename() throws IOException {
    String from = anyOf(model.paths(entry -> true));
    String parent = newPath();
    String to = parent + RENAMED;
    boolean mayLoop = !model.get(from).isFile() && parent.contains(RENAMED);
    if (Model.isAtOrBelow(from, to) || (mayLoop && hasSnapshotsOnHadoop2())) {
      return;
    }
    if (apply(model.rename(from, to), () -> files.rename(path(from), path(to), Rename.NONE))
        && openFile != null
        && Model.isAtOrBelow(from, openFile)) {
      openFile = to + openFile.substring(from.length());
    }
  }

  /**
   * Hadoop 3 refuses to truncate what a snapshot has by another name, and to move a directory below
   * its former child. A stock Hadoop 2 takes both from its own clients, and damages the snapshot.
   */
  private boolean hasSnapshotsOnHadoop2() {
    return !model.snapshots().isEmpty()
        && hdfs.nameNode().distribution().version().startsWith("2.");
  }

  private void snapshot() throws IOException {
    if (model.snapshots().size() < MOST_SNAPSHOTS) {
      String name = "s" + ++names;
      apply(model.snapshot(name), () -> files.createSnapshot(path(model.root()), name));
    } else {
      String name = anyOf(model.snapshots());
      apply(model.deleteSnapshot(name), () -> files.deleteSnapshot(path(model.root()), name));
    }
  }

  /** Users, groups and attributes draw from the same names. */
  private void setAttribute(String name) throws IOException {
    var target = path(name);
    String first = "n" + random.nextInt(50);
    String second = "n" + random.nextInt(50);
    int number = random.nextInt(01000);
    Entry entry = model.get(name);
    switch (random.nextInt(entry.isFile() ? 4 : 5)) {
      case 0 ->
          set(
              name,
              entry.with("owner", first + ":" + second),
              () -> files.setOwner(target, first, second));
      case 1 ->
          set(
              name,
              entry.with("mode", Integer.toOctalString(number)),
              () -> files.setPermission(target, new FsPermission((short) number)));
      case 2 -> {
        String acl = "user:" + first + ":r-x,group::r--,group:" + second + ":rw-";
        List<AclEntry> all = AclEntry.parseAclSpec("user::rwx,other::---," + acl, true);
        set(name, entry.with("acl", acl).with("mode", "770"), () -> files.setAcl(target, all));
      }
      case 3 ->
          set(
              name,
              entry.with("user." + first, second),
              () -> files.setXAttr(target, "user." + first, second.getBytes(UTF_8)));
      default ->
          set(
              name,
              entry.with("quota", (10_000 + number) + "/" + (1L << 40)),
              () -> files.setQuota(target, 10_000 + number, 1L << 40));
    }
  }

  private void set(String name, Entry changed, Request request) throws IOException {
    apply(model.change(name, entry -> changed), request);
  }

  /** False if the agent refused the change. */
  private boolean apply(Model after, Request request) throws IOException {
    pending = after;
    try {
      request.send();
    } catch (IOException e) {
      if (!e.toString().contains(Hdfs.COMMITTED)) {
        throw e;
      }
      pending = model;
      return false;
    }
    model = after;
    acknowledged++;
    return true;
  }

  private String newPath() {
    List<String> directories = new ArrayList<>(model.paths(entry -> !entry.isFile()));
    directories.add(model.root());
    return anyOf(directories) + "/p" + ++names;
  }

  private String anyOf(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Drops the client, with any open file, so that nothing of it reaches the next daemon. */
  public void abandon() throws IOException {
    files.getClient().closeAllFilesBeingWritten(true);
    files.close();
    stream = null;
    openFile = null;
  }

  /** Compares HDFS with the model, and goes on with a new client. */
  public void verify() throws IOException {
    Set<String> written = new TreeSet<>(model.paths(Entry::isFile));
    written.addAll(pending.paths(Entry::isFile));
    for (String file : written) {
      if (hdfs.files().exists(path(file))) {
        hdfs.recover(file);
      }
    }
    Map<String, Entry> found = hdfs.read(model.root());
    model = found.equals(pending.entries()) ? pending : withPartOfPendingWrite(found);
    pending = model;
    assertThat(found).as(model.root()).containsExactlyInAnyOrderEntriesOf(model.entries());
    files = hdfs.newClient();
  }

  private Model withPartOfPendingWrite(Map<String, Entry> found) {
    for (String file : model.paths(Entry::isFile)) {
      if (found.containsKey(file) && pending.get(file) != null) {
        String bytes = found.get(file).content();
        String acked = model.get(file).content();
        if (bytes.length() > acked.length() && pending.get(file).content().startsWith(bytes)) {
          return model.change(file, entry -> entry.withContent(bytes));
        }
      }
    }
    return model;
  }

  public int acknowledged() {
    return acknowledged;
  }
}
