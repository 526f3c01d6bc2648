package dev.crossfade.yarn.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.io.MD5Hash;

/** Some files as they were at one moment. It notices a change without reading them. */
public final class FileVersions {
  /** Unlike the time of modification, a writer cannot keep the time of change as it was. */
  private static final String ATTRIBUTES = "unix:ctime,ino,size";

  private final Map<Path, Map<String, Object>> versions = new LinkedHashMap<>();

  private FileVersions() {}

  public static FileVersions of(Collection<Path> files) {
    FileVersions taken = new FileVersions();
    files.forEach(file -> taken.versions.put(file, versionOf(file)));
    return taken;
  }

  public static FileVersions of(Path file) {
    return of(Collections.singleton(file));
  }

  /** The same moment, for some of the files. */
  public FileVersions only(Collection<Path> files) {
    FileVersions part = new FileVersions();
    part.versions.putAll(versions);
    part.versions.keySet().retainAll(files);
    return part;
  }

  /** Takes one {@code stat} for each file. */
  public boolean areCurrent() {
    return versions.entrySet().stream()
        .allMatch(file -> file.getValue().equals(versionOf(file.getKey())));
  }

  /** Names what is made from these files and that text, also across restarts. */
  public String fingerprint(String text) {
    StringBuilder inputs = new StringBuilder(text);
    versions.forEach((file, version) -> inputs.append(file).append(new TreeMap<>(version)));
    return MD5Hash.digest(inputs.toString()).toString();
  }

  private static Map<String, Object> versionOf(Path file) {
    try {
      return Files.readAttributes(file, ATTRIBUTES);
    } catch (IOException missing) {
      return Collections.emptyMap();
    }
  }
}
