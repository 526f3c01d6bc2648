package dev.crossfade.jobs.clients;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The logs that the arguments lead to, each once, and the files beside them that are not read. */
final class LogFiles {
  /** Hadoop keeps its log of logins, SecurityAuth-USER.audit, in the same directory. */
  private static final Pattern AUDIT_NAME = Pattern.compile("(?is)(?!SecurityAuth).*audit.*");

  // Each is keyed by the file's identity, which all links to it share.
  private final Map<Object, AuditLog> logs = new LinkedHashMap<>();
  private final Map<Object, String> skipped = new HashMap<>();

  LogFiles(List<String> arguments) throws IOException {
    for (String argument : arguments) {
      try {
        add(argument);
      } catch (AccessDeniedException e) {
        throw new CrossfadeException(
            "this user may not read " + Printable.quote(String.valueOf(e.getFile())), e);
      }
    }
    skipped.keySet().removeAll(logs.keySet());
  }

  private void add(String argument) throws IOException {
    if (argument.equals(AuditLog.STDIN)) {
      logs.put(argument, new AuditLog(argument));
      return;
    }
    Path path = Paths.get(argument);
    BasicFileAttributes file = attributesOf(path);
    if (!file.isDirectory()) {
      logs.putIfAbsent(identityOf(path, file), new AuditLog(argument));
    } else if (!addDirectory(path, new HashSet<>())) {
      throw new CrossfadeException(
          Printable.quote(argument) + " has no file with 'audit' in its name");
    }
  }

  /** Returns whether it holds a log. A link back to a directory that was seen adds nothing. */
  private boolean addDirectory(Path directory, Set<Object> seen) throws IOException {
    if (!seen.add(identityOf(directory, attributesOf(directory)))) {
      return false;
    }
    List<Path> children;
    try (Stream<Path> listing = Files.list(directory)) {
      children = listing.sorted().collect(toList());
    }
    boolean found = false;
    for (Path child : children) {
      BasicFileAttributes file = attributesOf(child);
      // Only root may read that directory, which a volume for logs has at its top.
      if (file.isDirectory() && !child.endsWith("lost+found")) {
        found |= addDirectory(child, seen);
      } else if (file.isRegularFile() && AUDIT_NAME.matcher("" + child.getFileName()).matches()) {
        logs.putIfAbsent(identityOf(child, file), new AuditLog(child.toString()));
        found = true;
      } else {
        skipped.putIfAbsent(identityOf(child, file), child.toString());
      }
    }
    return found;
  }

  /** A broken link is an error whatever its name: it may stand for a NameNode's directory. */
  private static BasicFileAttributes attributesOf(Path path) throws IOException {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class);
    } catch (AccessDeniedException e) {
      throw e;
    } catch (IOException e) {
      String problem =
          Files.isSymbolicLink(path)
              ? " is a broken link, so logs may be missing. Repair or remove it"
              : Files.notExists(path) ? " does not exist" : " cannot be read: " + e.getMessage();
      throw new CrossfadeException(Printable.quote(path.toString()) + problem, e);
    }
  }

  private static Object identityOf(Path path, BasicFileAttributes file) throws IOException {
    return file.fileKey() != null ? file.fileKey() : path.toRealPath();
  }

  List<AuditLog> logs() {
    return new ArrayList<>(logs.values());
  }

  List<String> skipped() {
    return skipped.values().stream().sorted().collect(toList());
  }
}
