package dev.crossfade.it.schedulers;

import dev.crossfade.cluster.conf.SiteXml;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Capacity Scheduler files. A revision keeps the queues, as Hadoop 2 demanded. */
final class CapacityFiles extends FileGenerator {
  private static final String PREFIX = "yarn.scheduler.capacity.";

  /** Each queue's children, by its path. */
  private final Map<String, List<String>> tree = new LinkedHashMap<>();

  private final List<String> leaves = new ArrayList<>();

  /** The same in each revision, as a refresh may not lower them. */
  private final Map<String, String> limits = new TreeMap<>();

  CapacityFiles(long seed, String oldVersion) {
    super(seed, oldVersion);
    grow("root", 0);
    queues.addAll(tree.keySet());
  }

  /** Leaves have distinct names, which a parent may share. */
  private void grow(String path, int depth) {
    List<String> children = new ArrayList<>();
    tree.put(path, children);
    if (oneIn(8)) {
      limits.put(path + ".maximum-allocation-mb", anyOf("512", "1024"));
    }
    if (oneIn(12)) {
      limits.put(path + ".maximum-allocation-vcores", "2");
    }
    if (depth > 0 && (depth == 3 || !oneIn(3))) {
      return;
    }
    for (String usual : someNames(4)) {
      String name = oneIn(25) ? anyOf("j.doe", "r.d") : usual;
      name = leaves.contains(name) || children.contains(name) ? usual + tree.size() : name;
      children.add(name);
      leaves.add(name);
      grow(path + "." + name, depth + 1);
      if (!tree.get(path + "." + name).isEmpty()) {
        leaves.remove(name);
      }
    }
  }

  @Override
  SchedulerFile nextFile() {
    Map<String, String> file = new TreeMap<>(limits);
    boolean hasLabel = oneIn(4);
    tree.forEach(
        (path, children) -> {
          addOwnSettings(file, path, !children.isEmpty());
          if (!children.isEmpty()) {
            file.put(path + ".queues", String.join(anyOf(",", ", "), children));
            share(file, path, children, ".capacity");
          }
          if (hasLabel) {
            addLabel(file, path, children);
          }
        });
    if (!oneIn(4)) {
      file.put("queue-mappings", mappings());
      file.put("queue-mappings-override.enable", "" + oneIn(3));
    }
    Map<String, String> properties = new TreeMap<>();
    file.forEach((key, value) -> properties.put(PREFIX + key, value));
    String text = "<configuration>\n" + SiteXml.of(properties) + "</configuration>";
    return new SchedulerFile(false, text, Map.of(), List.copyOf(queues));
  }

  private void addOwnSettings(Map<String, String> file, String path, boolean isParent) {
    if (oneIn(4)) {
      file.put(path + ".maximum-capacity", anyOf("-1", "100", "100.0"));
    }
    // In 2.10, a stopped queue whose state is deleted stays stopped until the next start.
    if (oneIn(3) || !isFor27) {
      file.put(path + ".state", oneIn(isFor27 ? 4 : 20) ? "STOPPED" : anyOf("RUNNING", "running"));
    }
    if (oneIn(3)) {
      file.put(path + anyOf(".acl_submit_applications", ".acl_administer_queue"), someAcl());
    }
    if (path.equals("root") && oneIn(4)) {
      file.put("root.acl_submit_applications", " ");
      file.put("root.acl_administer_queue", " ");
    }
    if (oneIn(12) && (isFor27 || !isParent)) {
      file.put(path + ".ordering-policy", anyOf("fifo", "fair", isFor27 ? "utilization" : "fair"));
    }
    if (oneIn(5)) {
      file.put(path + ".user-limit-factor", anyOf("1", "2.5"));
      file.put(path + ".minimum-user-limit-percent", anyOf("25", "100"));
    }
  }

  private void share(Map<String, String> file, String path, List<String> children, String key) {
    int left = 100;
    for (int i = children.size() - 1; i >= 0; i--) {
      int percent = i == 0 ? left : 10 + random.nextInt(left / 2 - 5);
      left -= percent;
      String form = oneIn(10) ? anyOf("%d.0", " %d ", "%df", "+%d", "%d.0E0") : "%d";
      file.put(path + "." + children.get(i) + key, form.formatted(percent));
    }
  }

  /** Of a label that the cluster does not have, or not yet. */
  private void addLabel(Map<String, String> file, String path, List<String> children) {
    String capacity = ".accessible-node-labels.gpu.capacity";
    if (oneIn(2)) {
      file.put(path + ".accessible-node-labels", "gpu");
    }
    if (oneIn(3)) {
      file.putIfAbsent(path + capacity, anyOf("0", "50", "100"));
    }
    if (file.containsKey(path + capacity) && oneIn(2)) {
      share(file, path, children, capacity);
    }
  }

  private String mappings() {
    List<String> mappings = new ArrayList<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      String source = anyOf("u:alice", "u:j.doe", "g:ops", "g:eng", "g:r.d", "u:%user", "u:%user");
      mappings.add(source + ":" + (oneIn(3) ? anyOf("%user", "%primary_group") : anyOf(leaves)));
    }
    return String.join(",", mappings);
  }

  @Override
  List<String> spellingsOf(String path) {
    return List.of(path.replaceFirst("^.*?(j\\.doe|r\\.d|[^.]*)$", "$1"));
  }
}
