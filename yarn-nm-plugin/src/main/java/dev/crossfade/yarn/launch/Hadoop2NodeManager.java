package dev.crossfade.yarn.launch;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.InheritedVariables;
import dev.crossfade.selector.runtime.ReleaseLine;
import dev.crossfade.yarn.local.LocalRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a Hadoop 3 NodeManager knows of the Hadoop 2 NodeManager that it has replaced, and whose
 * part it plays for Hadoop 2's jobs. That one leaves a record in the recovery directory.
 */
public final class Hadoop2NodeManager {
  private static final Logger LOG = LoggerFactory.getLogger(Hadoop2NodeManager.class);
  private static final String RECORD = "hadoop2-variables";

  final InheritedVariables variables;
  final boolean linuxExecutor;

  /** Whether this NodeManager copies the script to a container's logs, and lists its directory. */
  final boolean logsDebugInformation;

  private final HadoopVersion version;

  Hadoop2NodeManager(
      HadoopVersion version,
      InheritedVariables variables,
      boolean linuxExecutor,
      boolean logsDebugInformation) {
    this.version = version;
    this.variables = variables;
    this.linuxExecutor = linuxExecutor;
    this.logsDebugInformation = logsDebugInformation;
  }

  /** On Hadoop 2, writes the record. */
  public static void record(
      Path directory, String version, Map<String, String> environment, boolean linuxExecutor) {
    String variables = InheritedVariables.after(environment, linuxExecutor).encode();
    try {
      LocalRecord.write(directory.resolve(RECORD), version + "\n" + variables);
    } catch (IOException e) {
      LOG.warn("Cannot record which variables containers inherit, for the upgrade of this node", e);
    }
  }

  /**
   * On Hadoop 3, reads the record.
   *
   * @param presumed the version to assume if there is none
   */
  public static Hadoop2NodeManager recall(
      Optional<Path> directory, HadoopVersion presumed, boolean linuxExecutor, Configuration conf) {
    Optional<String[]> record =
        directory
            .flatMap(found -> LocalRecord.read(found.resolve(RECORD)))
            .map(text -> text.split("\n", 2));
    return new Hadoop2NodeManager(
        record.flatMap(parts -> HadoopVersion.tryParse(parts[0])).orElse(presumed),
        record
            .map(parts -> InheritedVariables.decode(parts[1], linuxExecutor))
            .orElseGet(() -> InheritedVariables.withoutRecord(linuxExecutor)),
        linuxExecutor,
        conf.getBoolean("yarn.nodemanager.log-container-debug-info.enabled", true));
  }

  /** Names what Hadoop 2's jobs will not get, in the log and, for doctor, in the configuration. */
  public void reportVariables(
      Map<String, String> environment, Set<String> whitelist, Configuration conf) {
    report(
        variables.withheldFrom(environment, whitelist),
        "they may not have seen them on Hadoop 2",
        InheritedVariables.WITHHELD_KEY,
        conf);
    report(
        variables.missingFrom(environment),
        "this NodeManager had them only on Hadoop 2",
        InheritedVariables.LOST_KEY,
        conf);
  }

  private static void report(Set<String> names, String reason, String key, Configuration conf) {
    if (!names.isEmpty()) {
      String list = names.stream().map(Printable::line).collect(joining(", "));
      LOG.warn("Hadoop 2 jobs do not inherit these variables, because {}: {}", reason, list);
      conf.set(key, list);
    }
  }

  boolean was27() {
    return ReleaseLine.of(version.toString()).equals(Optional.of(ReleaseLine.V2_7));
  }
}
