package dev.crossfade.selector.state;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;

/** {@code crossfade.state-dir}, and the few file operations that pins and policies are built on. */
public final class StateFolder {
  static final String DRAFT_PREFIX = "_draft-";

  private static final String DEFAULT = "/crossfade";
  private static final Pattern OBJECT_STORE = Pattern.compile("s3.?|gs|oss|cosn|wasbs?|swift");
  private static final FsPermission FOLDER = FsPermission.createImmutable((short) 0755);
  private static final FsPermission UMASK = FsPermission.createImmutable((short) 0022);

  private final FileContext files;
  private final Path root;
  private final String superGroup;

  /** Makes no call to the file system. Later calls are made as the current user. */
  public StateFolder(Configuration conf) {
    Path location = locationIn(conf);
    Configuration own = new Configuration(conf);
    // Hadoop 3 takes a FileContext's umask from here.
    FsPermission.setUMask(own, UMASK);
    try {
      files =
          location.toUri().getScheme() == null
              ? FileContext.getFileContext(own)
              : FileContext.getFileContext(location.toUri(), own);
    } catch (UnsupportedFileSystemException e) {
      throw new CrossfadeException(Names.STATE_DIR + ": " + e.getMessage(), e);
    }
    files.setUMask(UMASK);
    root = files.makeQualified(location);
    superGroup = conf.getTrimmed("dfs.permissions.superusergroup", "supergroup");
  }

  /** Checks the setting without touching a file system. */
  public static Path locationIn(Configuration conf) {
    String defaultScheme = FileSystem.getDefaultUri(conf).getScheme();
    Optional<Path> given = new Settings(conf).parse(Names.STATE_DIR, StateFolder::parseLocation);
    if (!given.isPresent() && "file".equals(defaultScheme)) {
      throw new CrossfadeException(
          Names.STATE_DIR
              + " is not set, and fs.defaultFS is this host's own disk. Set either to HDFS");
    }
    Path location = given.orElse(new Path(DEFAULT));
    String scheme = Objects.toString(location.toUri().getScheme(), defaultScheme);
    // Two nodes could both win the race to pin.
    if (OBJECT_STORE.matcher(scheme).matches()) {
      throw new CrossfadeException(
          Names.STATE_DIR + ": " + scheme + " has no atomic rename. Give a path on HDFS");
    }
    return location;
  }

  private static Path parseLocation(String text) {
    Path path = new Path(text);
    if (!path.isUriPathAbsolute() || path.getParent() == null) {
      throw new CrossfadeException(
          Printable.quote(text) + " is not an absolute path below the root, such as " + DEFAULT);
    }
    return path;
  }

  public Path root() {
    return root;
  }

  /**
   * Creates the folder if it is missing, and checks that no job's user could change or replace it.
   *
   * @param owner the short name of the NodeManagers' user
   */
  public void prepare(String owner) throws IOException {
    Path pins = new Path(root, PinStore.FOLDER);
    try {
      if (!files.util().exists(pins)) {
        mkdirs(pins);
      }
      // Under ViewFS the folders above a mount point are made up, so check the real ones.
      requireProtected(files.resolvePath(pins), owner);
      Path policies = new Path(root, PolicyStore.FOLDER);
      if (files.util().exists(policies)) {
        requireProtected(files.resolvePath(policies), owner);
      }
    } catch (AccessControlException e) {
      throw notWritable(owner, e);
    } catch (FileAlreadyExistsException | ParentNotDirectoryException e) {
      throw new CrossfadeException(Names.STATE_DIR + ": " + root + " is a file, not a folder", e);
    }
  }

  /** The refusal for a user who may not write here, with the two commands that let them. */
  public CrossfadeException notWritable(String owner, AccessControlException cause) {
    return new CrossfadeException(
        String.format(
            "user %1$s cannot write to %2$s (%3$s). As the HDFS superuser, run"
                + " 'hdfs dfs -mkdir -p %2$s' and 'hdfs dfs -chown -R %1$s %2$s'",
            owner, root, Names.STATE_DIR),
        cause);
  }

  private void requireProtected(Path child, String owner) throws IOException {
    Deque<FileStatus> fromTop = new ArrayDeque<>();
    for (Path folder = child; folder != null; folder = folder.getParent()) {
      fromTop.addFirst(files.getFileStatus(folder));
    }
    String superUser = fromTop.getFirst().getOwner();
    for (FileStatus folder : fromTop) {
      if (!folder.getOwner().equals(owner) && !folder.getOwner().equals(superUser)) {
        throw unprotected(folder, "belongs to " + folder.getOwner(), "chown " + owner);
      }
      // Above the state folder, the sticky bit keeps others from renaming what is not theirs.
      boolean above = folder.getPath().depth() < child.depth() - 1;
      if (isShared(folder) && !(above && folder.getPermission().getStickyBit())) {
        throw unprotected(folder, "is writable by others", above ? "chmod +t" : "chmod 755");
      }
    }
  }

  /** With an ACL, the group's bits are its mask, so named writers show up there. */
  private boolean isShared(FileStatus folder) {
    FsPermission permission = folder.getPermission();
    boolean onlySuperGroup = folder.getGroup().equals(superGroup) && !permission.getAclBit();
    return permission.getOtherAction().implies(FsAction.WRITE)
        || (permission.getGroupAction().implies(FsAction.WRITE) && !onlySuperGroup);
  }

  private static CrossfadeException unprotected(FileStatus folder, String fault, String fix) {
    return new CrossfadeException(
        String.format(
            "%1$s %2$s, so a job's user could change the runtime of other jobs. Run"
                + " 'hdfs dfs -%3$s %1$s', or move %4$s",
            folder.getPath(), fault, fix, Names.STATE_DIR));
  }

  FileContext files() {
    return files;
  }

  void mkdirs(Path folder) throws IOException {
    files.mkdir(folder, FOLDER, true);
  }

  /** The names in a folder, in one call per 1,000. None if the folder is missing. */
  List<FileStatus> list(Path folder) throws IOException {
    try {
      return Arrays.asList(files.util().listStatus(folder));
    } catch (FileNotFoundException missing) {
      return Collections.emptyList();
    }
  }

  static Path draftIn(Path folder) {
    return new Path(folder, DRAFT_PREFIX + UUID.randomUUID());
  }

  /** Moves a draft into place, unless something is there already. Says whether it did. */
  boolean publish(Path draft, Path target) throws IOException {
    try {
      // A plain rename would move the draft into an existing folder, and report success.
      files.rename(draft, target, Options.Rename.NONE);
      return true;
    } catch (FileAlreadyExistsException taken) {
      files.delete(draft, true);
      return false;
    }
  }
}
