package dev.crossfade.checks.doctor.trial;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The properties that let a daemon start alone and on empty storage. They are not what keeps a
 * trial harmless: with one missing, the daemon fails against its {@link Confinement}.
 */
final class TrialSettings {
  private static final String RM = "yarn.resourcemanager.";
  private static final String NM = "yarn.nodemanager.";
  private static final List<String> DIRECTORIES =
      Arrays.asList(
          "hadoop.tmp.dir",
          "hadoop.http.temp.dir",
          "dfs.datanode.data.dir",
          "dfs.journalnode.edits.dir",
          NM + "local-dirs",
          NM + "log-dirs",
          NM + "recovery.dir",
          RM + "leveldb-state-store.path",
          "yarn.scheduler.configuration.leveldb-store.path",
          "mapreduce.jobhistory.recovery.store.leveldb.path");
  private static final List<String> DIRECTORY_URIS =
      Arrays.asList(
          "dfs.namenode.name.dir",
          "dfs.namenode.edits.dir",
          "dfs.namenode.checkpoint.dir",
          "dfs.namenode.checkpoint.edits.dir",
          NM + "remote-app-log-dir",
          RM + "fs.state-store.uri",
          "yarn.node-labels.fs-store.root-dir",
          "yarn.node-attribute.fs-store.root-dir",
          "yarn.timeline-service.entity-group-fs-store.active-dir",
          "yarn.app.mapreduce.am.staging-dir",
          "mapreduce.jobhistory.done-dir",
          "mapreduce.jobhistory.intermediate-done-dir",
          "mapreduce.jobhistory.recovery.store.fs.uri");
  private static final Pattern STORAGE_TYPE = Pattern.compile("(?<=^|])[^]]*$");
  private static final Pattern HOST = Pattern.compile("(?<![\\w.-])([A-Za-z][\\w.-]*):\\d+");

  private final EffectiveSettings site;
  private final Properties changed = new Properties();

  /** The overrides are the user's own, which the site files lack. */
  TrialSettings(EffectiveSettings site, Map<String, String> overrides, Role role) {
    this.site = site;
    changed.putAll(overrides);
    useScratch();
    leaveOutWhatNeedsTheHost();
    if (StartScripts.programOf(role).equals("hdfs")) {
      chooseNameNode(role);
    } else if (role != Role.NODE_MANAGER) {
      changed.setProperty("fs.defaultFS", "file:///");
      leaveOutZooKeeper();
    }
  }

  private void useScratch() {
    DIRECTORIES.forEach(key -> moveToScratch(key, ""));
    DIRECTORY_URIS.forEach(key -> moveToScratch(key, "file://"));
    replace(
        "dfs.namenode.shared.edits.dir", "file://" + DaemonStarter.DIRECTORIES + "shared-edits");
    replace("dfs.namenode.edits.dir.required", "");
    replace("dfs.namenode.resource.checked.volumes", "");
    replace("dfs.domain.socket.path", Confinement.SCRATCH + "/datanode-socket");
  }

  /** Keeps the number of directories, and their storage types. */
  private void moveToScratch(String key, String scheme) {
    String root = scheme + DaemonStarter.DIRECTORIES + key;
    // Some have a default only in the code.
    changed.setProperty(key, root);
    for (String form : formsOf(key)) {
      List<String> directories = new ArrayList<>();
      for (String directory : site.list(form)) {
        directories.add(
            STORAGE_TYPE.matcher(directory).replaceFirst(root + "/" + directories.size()));
      }
      changed.setProperty(form, String.join(",", directories));
    }
  }

  private void replace(String key, String value) {
    formsOf(key).forEach(form -> changed.setProperty(form, value));
  }

  /** Those that have a value, of the key and its forms for a nameservice or a NameNode. */
  private Set<String> formsOf(String key) {
    Set<String> forms = new TreeSet<>();
    forms.add(key);
    NameService.allIn(site).forEach(service -> service.keysFor(key).forEach(forms::add));
    forms.removeIf(form -> site.text(form).isEmpty());
    return forms;
  }

  private void leaveOutWhatNeedsTheHost() {
    replace("hadoop.security.authentication", "simple");
    replace("hadoop.http.authentication.type", "simple");
    site.all().keySet().stream()
        .filter(key -> key.endsWith("dns.interface"))
        .forEach(key -> replace(key, "default"));
    // Any amount needs libhadoop, and a large one needs the limits of the DataNode's user.
    if (!site.text("dfs.datanode.max.locked.memory").equals("0")) {
      replace("dfs.datanode.max.locked.memory", "1");
    }
    String executor = NM + "container-executor.class";
    if (site.text(executor).contains(".Linux")) {
      replace(executor, site.text(executor).replace(".Linux", ".Default"));
      replace(NM + "resource-plugins", "");
    }
    // Patching the runtimes takes seconds, and doctor has already seen whether the patches fit.
    changed.setProperty(Names.OBSERVE_ONLY, "true");
  }

  /** Hadoop would look for the one whose address is this host's, and here all are. */
  private void chooseNameNode(Role role) {
    NameService service =
        NameService.servedBy(site).stream()
            .filter(each -> each.isPaired() != (role == Role.SECONDARY_NAME_NODE))
            .findFirst()
            .orElse(NameService.servedBy(site).get(0));
    if (!service.name.isEmpty()) {
      changed.setProperty("dfs.nameservice.id", service.name);
      chooseFirst("dfs.ha.namenode.id", "dfs.ha.namenodes." + service.name);
    }
  }

  private void leaveOutZooKeeper() {
    chooseFirst(RM + "ha.id", RM + "ha.rm-ids");
    changed.setProperty(RM + "ha.automatic-failover.enabled", "false");
    String store = site.text(RM + "store.class");
    replace(RM + "store.class", store.replace(".ZKRMStateStore", ".MemoryRMStateStore"));
    String queues = "yarn.scheduler.configuration.store.class";
    if (site.text(queues).matches("zk|fs")) {
      replace(queues, "memory");
    }
  }

  private void chooseFirst(String key, String listKey) {
    List<String> ids = site.list(listKey);
    if (!ids.isEmpty() && !ids.contains(site.text(key))) {
      changed.setProperty(key, ids.get(0));
    }
  }

  /** The host names in the site's addresses. */
  Set<String> hosts() {
    Set<String> hosts = new TreeSet<>();
    for (String key : site.all().keySet()) {
      // These may lack a port.
      boolean isAddress = key.matches(".*(host|address|defaultFS|default\\.name).*");
      Matcher host = HOST.matcher(site.text(key).replaceFirst("/$", "") + (isAddress ? ":0" : ""));
      while (host.find()) {
        hosts.add(host.group(1));
      }
    }
    hosts.remove("localhost");
    return hosts;
  }

  /** In the format of {@link Properties}. */
  String text() throws IOException {
    StringWriter text = new StringWriter();
    changed.store(text, null);
    return text.toString();
  }
}
