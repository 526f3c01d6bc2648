package dev.crossfade.selector.state;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;

/** {@code crossfade.state-dir}, and the few file operations that pins and policies are built on. */
public final class StateDirectory {
  private static final String DRAFT_PREFIX = "_draft-";

  private static final Duration DRAFT_LIFETIME = Duration.ofHours(1);
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
  private static final String DEFAULT = "/crossfade";
  private static final Pattern OBJECT_STORE = Pattern.compile("s3.?|gs|oss|cosn|wasbs?|swift");
  private static final FsPermission DIRECTORY_MODE = FsPermission.createImmutable((short) 0755);
  private static final FsPermission UMASK = FsPermission.createImmutable((short) 0022);

  private final FileContext files;
  private final Path root;
  private final String superGroup;

  /** Present where the check found that another user might replace the whole directory. */
  private volatile Optional<Set<String>> trustedOwners = Optional.empty();

  /** Makes no call to the file system. Later calls are made as the current user. */
  public StateDirectory(Configuration conf) {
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
    Optional<Path> given = new Settings(conf).parse(Names.STATE_DIR, StateDirectory::parseLocation);
    if (!given.isPresent() && "file".equals(defaultScheme)) {
      throw new CrossfadeException(
          Names.STATE_DIR
              + " is not set, and fs.defaultFS is this host's own disk. Set one of the two to a"
              + " location on HDFS");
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

  /** Creates the directory if it is missing, between two {@linkplain #check checks}. */
  public void prepare(String owner) throws IOException {
    check(owner);
    Path pins = new Path(root, PinStore.DIRECTORY);
    if (!files.util().exists(pins)) {
      try {
        mkdirs(pins);
      } catch (IOException e) {
        throw explained(owner, e);
      }
      check(owner);
    }
  }

  /**
   * Checks that the NodeManagers can keep pins here, and that no job's user could change them. It
   * writes nothing.
   *
   * @param owner the short name of the NodeManagers' user
   * @throws CrossfadeException with the cause and the fix
   */
  public void check(String owner) throws IOException {
    try {
      trustedOwners = new StateDirectoryCheck(this, owner, superGroup).run();
    } catch (IOException e) {
      throw explained(owner, e);
    }
  }

  /**
   * Returns the failure of a call to this directory, if trying again may help.
   *
   * @throws CrossfadeException with the cause and the fix, if it is a refusal of the user
   */
  public IOException explained(String owner, IOException failure) {
    RemoteFailures.refuseIfUnauthorized(failure, "NameNode", "security.client.protocol.acl");
    if (failure instanceof ParentNotDirectoryException
        || RemoteFailures.mentions(failure, "is not a directory")) {
      throw new CrossfadeException(
          Names.STATE_DIR
              + ": "
              + root
              + " is a file, or one of its parents is. It must be a directory",
          failure);
    }
    if (failure instanceof AccessControlException) {
      throw new CrossfadeException(
          String.format(
              "user %1$s cannot write to %2$s (%3$s). As the HDFS superuser, run"
                  + " 'hdfs dfs -mkdir -p %2$s' and 'hdfs dfs -chown -R %1$s %2$s'",
              owner, root, Names.STATE_DIR),
          failure);
    }
    return failure;
  }

  /** The short name under which this object calls the file system. */
  String user() {
    return files.getUgi().getShortUserName();
  }

  FileContext files() {
    return files;
  }

  /** Fails if the parent is missing. */
  void mkdir(Path directory) throws IOException {
    files.mkdir(directory, DIRECTORY_MODE, false);
  }

  void mkdirs(Path directory) throws IOException {
    files.mkdir(directory, DIRECTORY_MODE, true);
  }

  /** The names in a directory, in one call per 1,000. None if the directory is missing. */
  List<FileStatus> list(Path directory) throws IOException {
    List<FileStatus> entries;
    try {
      entries = Arrays.asList(files.util().listStatus(directory));
    } catch (FileNotFoundException missing) {
      return Collections.emptyList();
    }
    trustedOwners.ifPresent(owners -> entries.forEach(entry -> requireOwner(entry, owners)));
    return entries;
  }

  /** Only the superuser can give a file away, so its owner shows who made it. */
  private void requireOwner(FileStatus entry, Set<String> owners) {
    if (!owners.contains(entry.getOwner())) {
      throw new CrossfadeException(
          String.format(
              "%s belongs to %s, so a job's user could change the runtime of other jobs. Delete"
                  + " it, or give it to the NodeManagers' user if you trust it",
              Printable.line(entry.getPath().toString()), entry.getOwner()));
    }
  }

  /** The files whose name is a number between these two texts. */
  static NavigableMap<Long, FileStatus> numbered(
      List<FileStatus> listing, String prefix, String suffix) {
    NavigableMap<Long, FileStatus> files = new TreeMap<>();
    for (FileStatus file : listing) {
      String name = file.getPath().getName();
      if (file.isFile() && name.startsWith(prefix) && name.endsWith(suffix)) {
        String number = name.substring(prefix.length(), name.length() - suffix.length());
        if (NUMBER.matcher(number).matches()) {
          files.put(Long.parseLong(number), file);
        }
      }
    }
    return files;
  }

  /** A time far ahead counts too, so that one wrong clock cannot stop a clean-up. */
  public static boolean isOlder(long time, Duration age) {
    return Math.abs(System.currentTimeMillis() - time) >= age.toMillis();
  }

  /** Creates a directory with one entry at once, unless it exists. Says whether it did. */
  boolean createWith(Path directory, String entry) throws IOException {
    return publish(draftWith(directory.getParent(), entry), directory);
  }

  Path draftWith(Path directory, String entry) throws IOException {
    Path draft = draftIn(directory);
    try {
      mkdirs(new Path(draft, entry));
    } catch (IOException e) {
      if (RemoteFailures.isOverQuota(e)) {
        // There may have been room for the first of the two.
        files.delete(draft, true);
      }
      throw e;
    }
    return draft;
  }

  /** Writes a file that is yet to be published. */
  Path draftOf(Path directory, byte[] content) throws IOException {
    mkdirs(directory);
    Path draft = draftIn(directory);
    write(draft, content);
    // What a superuser publishes goes to the NodeManagers' user, who must be able to restore it.
    String owner = files.getFileStatus(root).getOwner();
    if (!owner.equals(user())) {
      giveTo(owner, directory, draft);
    }
    return draft;
  }

  /** Writes a new file into a directory that exists, or leaves nothing behind. */
  void write(Path file, byte[] content) throws IOException {
    OutputStream created = files.create(file, EnumSet.of(CreateFlag.CREATE));
    try (OutputStream out = created) {
      out.write(content);
    } catch (IOException e) {
      // Nodes try again and again, as when there is no space.
      files.delete(file, false);
      throw e;
    }
  }

  private void giveTo(String owner, Path... paths) throws IOException {
    try {
      for (Path path : paths) {
        files.setOwner(path, owner, null);
      }
    } catch (AccessControlException notSuperUser) {
      // A user who may write here through a group or an ACL keeps what they wrote.
    }
  }

  /** Deletes the drafts that a dying node has left behind. */
  void deleteOldDrafts(List<FileStatus> listing) throws IOException {
    for (FileStatus entry : listing) {
      if (entry.getPath().getName().startsWith(DRAFT_PREFIX)
          && isOlder(entry.getModificationTime(), DRAFT_LIFETIME)) {
        files.delete(entry.getPath(), true);
      }
    }
  }

  static Path draftIn(Path directory) {
    return new Path(directory, DRAFT_PREFIX + UUID.randomUUID());
  }

  /** Moves a draft into place, unless something is there already. Says whether it did. */
  boolean publish(Path draft, Path target) throws IOException {
    try {
      // A plain rename would move the draft into an existing directory, and report success.
      files.rename(draft, target, Options.Rename.NONE);
      return true;
    } catch (FileAlreadyExistsException taken) {
      files.delete(draft, true);
      return false;
    }
  }
}
