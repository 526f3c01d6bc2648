package dev.crossfade.it.hdfs;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.io.MD5Hash;

/**
 * A file, with its bytes as Latin-1 text, or a directory, with none. Unset attributes are absent.
 */
public record Entry(String content, Map<String, String> attributes) {
  public Entry {
    attributes = Collections.unmodifiableMap(new TreeMap<>(attributes));
  }

  boolean isFile() {
    return content != null;
  }

  Entry with(String attribute, String value) {
    Map<String, String> changed = new TreeMap<>(attributes);
    changed.compute(attribute, (key, old) -> value);
    return new Entry(content, changed);
  }

  Entry withContent(String bytes) {
    return new Entry(bytes, attributes);
  }

  @Override
  public String toString() {
    return (isFile() ? content.length() + " bytes " + MD5Hash.digest(content) : "folder")
        + " "
        + attributes;
  }
}
