package dev.crossfade.checks.doctor;

import dev.crossfade.checks.conf.Values;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.live.PluginStatus;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Whether all NodeManagers have the same, working runtimes. It is told of each node, from any
 * thread.
 */
final class NodeRules {
  private static final String THIS_HOST = "this host's files";

  private final Findings findings;

  /** For each thing that must be the same everywhere, who has which value of it. */
  private final Map<String, Map<String, List<String>>> holders = new TreeMap<>();

  NodeRules(Site site, Findings findings) {
    this.findings = findings;
    if (!site.runtimes.isEmpty()) {
      noteSettings(site.newer.conf, THIS_HOST);
      site.runtimes.forEach(
          runtime -> note(hadoopOf(runtime.name()), runtime.version().toString(), THIS_HOST));
    }
  }

  void check(LiveDaemon node, EffectiveSettings conf) throws IOException {
    String health = node.status().path("HealthReport").asText();
    if (health.contains("Crossfade:")) {
      findings.add(
          Finding.of(
              FindingType.BROKEN_RUNTIME,
              "A node takes no work. " + health,
              "It recovers by itself once the file is back."),
          node);
    }
    if (!PluginRules.hasExecutor(conf)) {
      return;
    }
    noteSettings(conf, node.toString());
    PluginStatus.of(node).ifPresent(plugin -> check(node, plugin));
  }

  private void check(LiveDaemon node, PluginStatus plugin) {
    plugin
        .runtimes()
        .forEach(
            (name, runtime) -> {
              note(hadoopOf(name), runtime.hadoop, node.toString());
              note("The Java of runtime " + name, runtime.java, node.toString());
            });
    if (!plugin.patchesContainers()) {
      findings.add(
          Finding.of(
              FindingType.PLUGIN_JAR,
              "A node's containers get no patches.",
              "Put crossfade-agent.jar beside the plugin's jar there, and restart it."),
          node);
    }
  }

  private static String hadoopOf(String runtime) {
    return "The Hadoop of runtime " + runtime;
  }

  private void noteSettings(EffectiveSettings conf, String holder) {
    note(
        Names.RUNTIMES,
        String.join(",", new TreeSet<>(Settings.split(conf.text(Names.RUNTIMES), "[,\\s\\h]"))),
        holder);
    for (String key :
        Arrays.asList(
            Names.STATE_DIR, Names.UNPINNED_RUNTIME, Names.DEFAULT_RUNTIME, Names.RULES)) {
      note(key, Values.tidy(conf.text(key)).replaceFirst("(?<=.)/$", ""), holder);
    }
  }

  private synchronized void note(String subject, String value, String holder) {
    holders
        .computeIfAbsent(subject, first -> new TreeMap<>())
        .computeIfAbsent(value, first -> new ArrayList<>())
        .add(holder);
  }

  /** Reports those who differ from the most. */
  synchronized void compare() {
    holders.forEach(
        (subject, byValue) -> {
          String usual =
              Collections.max(
                      byValue.entrySet(),
                      Comparator.comparing(
                              (Map.Entry<String, List<String>> value) -> value.getValue().size())
                          .thenComparing(value -> value.getValue().contains(THIS_HOST)))
                  .getKey();
          byValue.forEach(
              (value, odd) -> {
                if (!value.equals(usual)) {
                  Finding finding =
                      Finding.of(
                          FindingType.RUNTIMES_DIFFER,
                          String.format(
                              "%s is %s here and %s elsewhere, so what an application gets depends"
                                  + " on its node.",
                              subject, shown(value), shown(usual)),
                          "Make it the same everywhere, and restart those NodeManagers.");
                  odd.forEach(holder -> findings.add(finding, holder));
                }
              });
        });
  }

  private static String shown(String value) {
    return value.isEmpty() ? "not set" : Printable.quote(value);
  }
}
