package dev.crossfade.checks.doctor;

import dev.crossfade.checks.conf.ReadValue;
import dev.crossfade.checks.conf.Release;
import dev.crossfade.checks.conf.Secrets;
import dev.crossfade.checks.conf.Values;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.conf.Setting;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.patch.interop.conf.PlainNumbers;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What changes in meaning because another Hadoop reads the settings. */
final class DriftRules {
  private static final String COMPLETED = "yarn.resourcemanager.max-completed-applications";
  private static final String EVENT_REPORTS = "yarn.dispatcher.print-events-info.threshold";

  /** The defaults that fail work when they change. {@code crossfade diff} lists all the others. */
  private static final Map<String, String> HARMFUL_DEFAULTS = new LinkedHashMap<>();

  static {
    HARMFUL_DEFAULTS.put(
        "dfs.namenode.fs-limits.max-blocks-per-file", "Writes to larger files will fail.");
    HARMFUL_DEFAULTS.put(
        "dfs.namenode.acls.enabled",
        "Users could set ACLs that Hadoop 2 would refuse to show or change.");
    HARMFUL_DEFAULTS.put(
        "dfs.image.transfer.bandwidthPerSec", "The upload of a large checkpoint will take longer.");
    HARMFUL_DEFAULTS.put(
        COMPLETED, "The ResourceManager will forget finished applications sooner.");
    HARMFUL_DEFAULTS.put(
        "yarn.scheduler.maximum-allocation-vcores", "Requests for more cores will be refused.");
  }

  private final Site site;
  private final EffectiveSettings before;
  private final EffectiveSettings after;
  private final Findings findings;

  DriftRules(Site site, Findings findings) {
    this.site = site;
    this.before = site.older.conf;
    this.after = site.newer.conf;
    this.findings = findings;
  }

  void check() {
    if (site.canDowngrade()) {
      checkPorts();
      checkDefaults();
      checkRenames();
      checkEventReports();
    }
    if (site.older.isHadoop2()) {
      checkUnits();
      checkJobs();
      checkLogs();
    }
  }

  private boolean defaultChanges(String key) {
    return !after.isSet(key)
        && !before.text(key).isEmpty()
        && !after.text(key).isEmpty()
        && !valueOf(site.upgrade.older, key, before, key)
            .isSameAs(valueOf(site.upgrade.newer, key, after, key));
  }

  /** The value of {@code name}, as the release would read it under {@code key}. */
  private static ReadValue valueOf(
      Release release, String key, EffectiveSettings conf, String name) {
    return new ReadValue(release, key, conf.find(name).orElse(new Setting("", "", false)));
  }

  private void checkPorts() {
    Map<String, String> ports = new TreeMap<>();
    for (String key : before.all().keySet()) {
      if (key.endsWith("address") && defaultChanges(key) && isListenedOn(key)) {
        ports.put(key, before.text(key));
      }
    }
    if (!ports.isEmpty()) {
      findings.add(
          Finding.set(
              FindingType.DEFAULT_PORT,
              "These daemons will move to other ports, behind the back of firewalls, monitoring and"
                  + " old WebHDFS clients.",
              ports));
    }
  }

  private boolean isListenedOn(String key) {
    String policy = after.text("dfs.http.policy").toUpperCase(Locale.ROOT);
    if (key.contains("https")
        ? !policy.contains("HTTPS")
        : key.contains("http") && policy.equals("HTTPS_ONLY")) {
      return false;
    }
    // Each NameNode may have an address of its own.
    return (key.contains(".secondary.") ? NameService.unpairedIn(after) : NameService.allIn(after))
        .stream().flatMap(service -> service.keysFor(key)).anyMatch(key::equals);
  }

  private void checkDefaults() {
    HARMFUL_DEFAULTS.forEach(
        (key, harm) -> {
          if (defaultChanges(key)) {
            findings.add(
                Finding.set(
                    FindingType.DEFAULT_CHANGE,
                    String.format(
                        "%s goes from %s to %s. %s", key, before.text(key), after.text(key), harm),
                    key,
                    before.text(key)));
          }
        });
    String inheritance = "dfs.namenode.posix.acl.inheritance.enabled";
    if (before.is("dfs.namenode.acls.enabled", true)
        && !before.is(inheritance, true)
        && after.is(inheritance, true)
        && !after.isSet(inheritance)) {
      findings.add(
          Finding.set(
              FindingType.DEFAULT_CHANGE,
              "New files under a default ACL will ignore a Hadoop 3 client's umask, and so can be"
                  + " open to more users.",
              inheritance,
              false));
    }
    if (before.is("dfs.webhdfs.enabled", false)) {
      findings.add(
          Finding.of(
              FindingType.WEBHDFS,
              "WebHDFS is off, and Hadoop 3 has no such switch: it will serve files on HDFS's web"
                  + " ports.",
              "Require a login on those ports, or block them, and then remove"
                  + " dfs.webhdfs.enabled."));
    }
  }

  /** The new name of a key means nothing to the Hadoop that has only the old. */
  private void checkRenames() {
    Release older = site.upgrade.older;
    Secrets secrets = new Secrets(before, after);
    site.upgrade
        .newer
        .renames()
        .forEach(
            (key, names) -> {
              String name = names.get(0);
              if (before.isSet(name)
                  && !before.isSet(key)
                  && !older.renames().containsKey(key)
                  && !valueOf(older, key, before, key).isSameAs(valueOf(older, key, before, name))
                  && older.uses().surelyReads(key)
                  && !older.uses().mayRead(name)) {
                String problem =
                    String.format(
                        "%s does not read %s, so the two versions disagree.", older, name);
                findings.add(
                    secrets.show(name, before.text(name)).equals(before.text(name))
                        ? Finding.set(FindingType.RENAMED_KEY, problem, key, before.text(name))
                        : Finding.of(
                            FindingType.RENAMED_KEY, problem, "Give " + key + " the same value."));
              }
            });
  }

  /** A failover queues at least one event for each application that it recovers. */
  private void checkEventReports() {
    long recovered =
        Math.max(
            after.number(COMPLETED, 0), after.isSet(COMPLETED) ? 0 : before.number(COMPLETED, 0));
    long threshold = after.number(EVENT_REPORTS, Long.MAX_VALUE);
    if (recovered >= threshold) {
      findings.add(
          Finding.set(
              FindingType.DISPATCHER_LOG,
              String.format(
                  "A Hadoop 3 ResourceManager walks its whole event queue each time that grows by"
                      + " %d, which slows a failover with %d applications to recover.",
                  threshold, recovered),
              EVENT_REPORTS,
              Math.min(Integer.MAX_VALUE, recovered * 100)));
    }
  }

  private void checkUnits() {
    before
        .all()
        .forEach(
            (key, setting) -> {
              if (!setting.isDefault()
                  && Values.hasUnit(setting.value())
                  && site.upgrade.older.uses().needsPlainNumber(key)) {
                String problem =
                    String.format(
                        "%s is %s. Hadoop 2 fails on that unit%s.",
                        key,
                        before.text(key),
                        PlainNumbers.of(key, setting.value()).isPresent()
                            ? " wherever the agent is not, as in clients and the Linux executor's"
                                + " localizer"
                            : "");
                findings.add(
                    Values.withoutUnit(site.upgrade.newer, key, setting.value())
                        .map(number -> Finding.set(FindingType.TIME_UNITS, problem, key, number))
                        .orElse(
                            Finding.of(
                                FindingType.TIME_UNITS, problem, "Give it as a plain number.")));
              }
            });
  }

  private void checkJobs() {
    Map<String, String> sizes = new TreeMap<>();
    Stream.of("mapreduce.map.memory.mb", "mapreduce.reduce.memory.mb")
        .filter(this::defaultChanges)
        .forEach(key -> sizes.put(key, before.text(key)));
    if (!sizes.isEmpty()) {
      findings.add(
          Finding.set(
              FindingType.JOB_DEFAULTS,
              "A Hadoop 3 client without the agent reads a task's size as -1 MB, which Hive on Tez"
                  + " then asks for.",
              sizes));
    }
    String format = "mapreduce.jobhistory.jhist.format";
    if (site.canDowngradeTo27() && after.isSet(format) && !after.text(format).equals("json")) {
      findings.add(
          Finding.set(
              FindingType.HISTORY_FORMAT,
              "A 2.7 history server cannot read the binary history of Hadoop 3's jobs.",
              format,
              "json"));
    }
  }

  private void checkLogs() {
    if (!after.is("yarn.log-aggregation-enable", true)) {
      return;
    }
    String older = "yarn.nodemanager.remote-app-log-dir-include-older";
    if (after.is(older, false)) {
      findings.add(
          Finding.set(
              FindingType.LOG_LAYOUT,
              "Hadoop 3 nodes will put logs where Hadoop 2's tools do not look, and Hadoop 3's"
                  + " tools will miss the older logs.",
              older,
              true));
    }
    String root = after.text("yarn.nodemanager.remote-app-log-dir");
    String suffix = "yarn.log-aggregation.TFile.remote-app-log-dir-suffix";
    if (!(root.contains(":/") ? root : after.text("fs.defaultFS")).matches("(hdfs|viewfs):.*")
        && !after.isSet(suffix)) {
      findings.add(
          Finding.set(
              FindingType.LOG_LAYOUT,
              "Logs are not on HDFS, so a stock Hadoop 3 client will not find them.",
              suffix,
              after.text("yarn.nodemanager.remote-app-log-dir-suffix")));
    }
  }
}
