package dev.crossfade.it.hdfs;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** What a tree must hold, by path. It is immutable, and has snapshots as plain copies. */
record Model(String root, NavigableMap<String, Entry> entries) {
  private static final String SNAPSHOTS = "/.snapshot/";

  Entry get(String path) {
    return entries.get(path);
  }

  /** What can be changed: all but the root and the snapshots. */
  List<String> paths(Predicate<Entry> wanted) {
    return entries.keySet().stream()
        .filter(path -> !path.equals(root) && !path.contains(SNAPSHOTS) && wanted.test(get(path)))
        .toList();
  }

  List<String> snapshots() {
    return entries.keySet().stream()
        .filter(path -> path.matches(".*" + SNAPSHOTS + "[^/]+"))
        .map(path -> path.substring(path.lastIndexOf('/') + 1))
        .toList();
  }

  /** A new path has its creator, and its directory's group. */
  Model create(String path, String content) {
    String parentOwner = get(path.substring(0, path.lastIndexOf('/'))).attributes().get("owner");
    String owner =
        System.getProperty("user.name") + parentOwner.substring(parentOwner.indexOf(':'));
    return put(
        path, new Entry(content, Map.of("owner", owner, "mode", content == null ? "755" : "644")));
  }

  Model change(String path, UnaryOperator<Entry> change) {
    return put(path, change.apply(get(path)));
  }

  Model append(String file, String bytes) {
    return change(file, entry -> entry.withContent(entry.content() + bytes));
  }

  Model delete(String path) {
    return edit(copy -> copy.keySet().removeIf(other -> isAtOrBelow(path, other)));
  }

  Model rename(String from, String to) {
    return copy(from, to, UnaryOperator.identity()).delete(from);
  }

  Model snapshot(String name) {
    return copy(root, root + SNAPSHOTS + name, entry -> entry.with("quota", null));
  }

  Model deleteSnapshot(String name) {
    return delete(root + SNAPSHOTS + name);
  }

  static boolean isAtOrBelow(String top, String path) {
    return (path + "/").startsWith(top + "/");
  }

  private Model copy(String from, String to, UnaryOperator<Entry> change) {
    return edit(
        copy ->
            entries.forEach(
                (path, entry) -> {
                  if (isAtOrBelow(from, path) && !path.contains(SNAPSHOTS)) {
                    copy.put(to + path.substring(from.length()), change.apply(entry));
                  }
                }));
  }

  private Model put(String path, Entry entry) {
    return edit(copy -> copy.put(path, entry));
  }

  private Model edit(Consumer<Map<String, Entry>> edit) {
    NavigableMap<String, Entry> copy = new TreeMap<>(entries);
    edit.accept(copy);
    return new Model(root, copy);
  }
}
