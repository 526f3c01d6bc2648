package dev.crossfade.selector.state;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * One check that the NodeManagers' user can write to the state directory, and that no job's user
 * can. Nodes, observe-only mode and {@code doctor} all run it. It writes nothing.
 */
final class StateDirectoryCheck {
  private final StateDirectory state;
  private final FileContext files;
  private final String user;
  private final String superGroup;

  /** The NodeManagers' user, and the owner of {@code /}. */
  private final Set<String> writers = new HashSet<>();

  private boolean replaceable;

  StateDirectoryCheck(StateDirectory state, String user, String superGroup) {
    this.state = state;
    this.files = state.files();
    this.user = user;
    this.superGroup = superGroup;
    writers.add(user);
  }

  /**
   * Returns the only users whose entries may be trusted, if others may be able to put a directory
   * of their own in its place. The operator cannot always prevent that: {@code /} is the whole
   * cluster's, and a Router hides the real parents.
   */
  Optional<Set<String>> run() throws IOException {
    Path pins = new Path(state.root(), PinStore.DIRECTORY);
    Path existing = pins;
    int missing = 0;
    for (; existing != null && !statusOf(existing).isPresent(); missing++) {
      existing = existing.getParent();
    }
    if (existing == null || !isReal(existing)) {
      // A Router's mount point whose target does not exist yet. Only creating it can tell more.
      return Optional.of(writers);
    }
    // Under ViewFS the directories above a mount point are made up, so check the real ones.
    Path real = files.resolvePath(existing);
    requireProtected(real, real.depth() + missing - 1);
    requireWritable(files.getFileStatus(real), missing > 1);
    Path policies = new Path(state.root(), PolicyStore.DIRECTORY);
    if (missing <= 1 && statusOf(policies).isPresent()) {
      requireProtected(files.getFileStatus(files.resolvePath(policies)), writers, false);
    }
    return replaceable ? Optional.of(writers) : Optional.empty();
  }

  private void requireProtected(Path deepest, int stateDepth) throws IOException {
    Deque<FileStatus> fromTop = new ArrayDeque<>();
    Path parent = deepest;
    for (; parent != null && isReal(parent); parent = parent.getParent()) {
      fromTop.addFirst(files.getFileStatus(parent));
    }
    replaceable = parent != null;
    statusOf(new Path(deepest, "/")).ifPresent(slash -> writers.add(slash.getOwner()));
    Set<String> parentOwners = new HashSet<>(writers);
    if (fromTop.getFirst().getPath().depth() < stateDepth) {
      FileStatus top = fromTop.removeFirst();
      parentOwners.add(top.getOwner());
      replaceable |= isOpen(top, true);
    }
    for (FileStatus directory : fromTop) {
      boolean above = directory.getPath().depth() < stateDepth;
      requireProtected(directory, above ? parentOwners : writers, above);
    }
  }

  private void requireProtected(FileStatus directory, Set<String> owners, boolean above) {
    if (!directory.isDirectory()) {
      throw new CrossfadeException(
          Names.STATE_DIR + ": " + directory.getPath() + " is a file, not a directory");
    }
    if (!owners.contains(directory.getOwner())) {
      throw unprotected(directory, "belongs to " + directory.getOwner(), "chown " + user);
    }
    if (isOpen(directory, above)) {
      throw unprotected(directory, "is writable by others", above ? "chmod +t" : "chmod 755");
    }
  }

  private boolean isOpen(FileStatus directory, boolean above) {
    FsPermission permission = directory.getPermission();
    // With an ACL, the group's bits are its mask, so named writers show up there.
    boolean onlySuperGroup = directory.getGroup().equals(superGroup) && !permission.getAclBit();
    boolean shared =
        permission.getOtherAction().implies(FsAction.WRITE)
            || (permission.getGroupAction().implies(FsAction.WRITE) && !onlySuperGroup);
    // Above the state directory, the sticky bit keeps others from renaming what is not theirs.
    return shared && !(above && permission.getStickyBit());
  }

  /** HDFS answers only for the caller, so for another user the owner and the mode must tell. */
  private void requireWritable(FileStatus directory, boolean above) throws IOException {
    if (state.user().equals(user)) {
      files.access(directory.getPath(), FsAction.WRITE);
    } else if (!directory.getOwner().equals(user)
        && !(above && directory.getPermission().getOtherAction().implies(FsAction.WRITE))
        && !isSuperUser(directory.getPath())) {
      throw new AccessControlException(directory.getPath() + " belongs to " + directory.getOwner());
    }
  }

  private boolean isSuperUser(Path anywhere) throws IOException {
    return statusOf(new Path(anywhere, "/")).filter(top -> top.getOwner().equals(user)).isPresent()
        || Arrays.asList(UserGroupInformation.createRemoteUser(user).getGroupNames())
            .contains(superGroup);
  }

  private Optional<FileStatus> statusOf(Path path) throws IOException {
    try {
      return Optional.of(files.getFileStatus(path));
    } catch (IOException e) {
      if (isAbsence(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** A Router makes up a status for the parents of its mount points, but answers nothing else. */
  private boolean isReal(Path path) throws IOException {
    try {
      files.access(path, FsAction.NONE);
      return true;
    } catch (IOException e) {
      if (isAbsence(e)) {
        return false;
      }
      throw e;
    }
  }

  private static boolean isAbsence(IOException failure) {
    return failure instanceof FileNotFoundException
        || RemoteFailures.mentions(failure, "Cannot find locations for");
  }

  private static CrossfadeException unprotected(FileStatus entry, String fault, String fix) {
    return new CrossfadeException(
        String.format(
            "%1$s %2$s, so a job's user could change the runtime of other jobs. Run"
                + " 'hdfs dfs -%3$s %1$s', or set %4$s to another directory",
            entry.getPath(), fault, fix, Names.STATE_DIR));
  }
}
