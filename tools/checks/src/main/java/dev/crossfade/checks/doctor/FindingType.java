package dev.crossfade.checks.doctor;

import static dev.crossfade.checks.doctor.Phase.COMMIT;
import static dev.crossfade.checks.doctor.Phase.DOWNGRADE;
import static dev.crossfade.checks.doctor.Phase.INSTALL;
import static dev.crossfade.checks.doctor.Phase.ROLL;
import static dev.crossfade.checks.doctor.Phase.SWITCH;
import static dev.crossfade.checks.doctor.Severity.ERROR;
import static dev.crossfade.checks.doctor.Severity.WARNING;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of finding, in the order in which they are reported. */
public enum FindingType {
  UNREACHABLE(INSTALL, ERROR),
  UNSUPPORTED_VERSION(INSTALL, ERROR),
  PATCH_FAILED(INSTALL, ERROR),
  BAD_SETTING(INSTALL, ERROR),
  MISPLACED_SETTING(INSTALL, ERROR),
  PLUGIN(INSTALL, ERROR),
  PLUGIN_JAR(INSTALL, ERROR),
  EXECUTOR_SIGNATURE(INSTALL, ERROR),
  SERVICE_ACL(INSTALL, ERROR),
  STATE_FOLDER(INSTALL, ERROR),
  NM_RECOVERY(INSTALL, ERROR),
  NM_SUPERVISED(INSTALL, ERROR),
  NM_PORT(INSTALL, ERROR),
  /** No rule finds it, but lists of findings to ignore may still name it. */
  KILL_COMMAND(INSTALL, ERROR),
  NM_RECOVERY_DIR(INSTALL, WARNING),
  EXTRA_PATCH(INSTALL, WARNING),
  AGENT(ROLL, ERROR),
  AGENT_OPTION(ROLL, ERROR),
  START_SCRIPT(ROLL, ERROR),
  HEAP(ROLL, ERROR),
  MISSING_CLASS(ROLL, ERROR),
  DAEMON_START(ROLL, ERROR),
  SUPERUSER(ROLL, ERROR),
  IMAGE_ACCESS(ROLL, ERROR),
  SASL_QOP(ROLL, ERROR),
  WEB_LOGIN(ROLL, ERROR),
  OBSERVE_ONLY(ROLL, ERROR),
  RUNTIMES_DIFFER(ROLL, ERROR),
  BROKEN_RUNTIME(ROLL, ERROR),
  LINUX_EXECUTOR(ROLL, ERROR),
  HDFS_HEALTH(ROLL, ERROR),
  FAILED_DISK(ROLL, ERROR),
  FAILOVER(ROLL, ERROR),
  RM_RECOVERY(ROLL, ERROR),
  RM_ELECTOR(ROLL, ERROR),
  REFUSED_SETTING(ROLL, ERROR),
  HDFS_HA(ROLL, WARNING),
  YARN_HA(ROLL, WARNING),
  FENCING(ROLL, WARNING),
  DISK_HEADROOM(ROLL, WARNING),
  PATCH_OFF(ROLL, WARNING),
  DEFAULT_PORT(ROLL, WARNING),
  DEFAULT_CHANGE(ROLL, WARNING),
  RENAMED_KEY(ROLL, WARNING),
  SHELL_VARIABLE(ROLL, WARNING),
  CONTAINER_VARIABLE(ROLL, WARNING),
  DAEMON_LOG(ROLL, WARNING),
  METRICS_SINK(ROLL, WARNING),
  CLASS_LINKAGE(ROLL, WARNING),
  WEBHDFS(ROLL, WARNING),
  DISPATCHER_LOG(ROLL, WARNING),
  NATIVE_LIBRARY(ROLL, WARNING),
  OPENSSL(ROLL, WARNING),
  LOG_LAYOUT(ROLL, WARNING),
  EARLY_COMMIT(DOWNGRADE, ERROR),
  WAY_BACK(DOWNGRADE, ERROR),
  STORAGE(DOWNGRADE, ERROR),
  TIME_UNITS(SWITCH, ERROR),
  POLICY(SWITCH, ERROR),
  PROBE(SWITCH, ERROR),
  HIDDEN_APPLICATIONS(SWITCH, WARNING),
  JOB_DEFAULTS(SWITCH, WARNING),
  HISTORY_FORMAT(SWITCH, WARNING),
  DISTCP(SWITCH, WARNING),
  ERASURE_CODING(SWITCH, WARNING),
  COMMIT_START(COMMIT, ERROR),
  QUEUE_CHANGE(COMMIT, WARNING);

  private final Phase phase;
  private final Severity severity;

  FindingType(Phase phase, Severity severity) {
    this.phase = phase;
    this.severity = severity;
  }

  public static FindingType withId(String id) {
    return Stream.of(values())
        .filter(fault -> fault.toString().equals(id.trim()))
        .findFirst()
        .orElseThrow(
            () ->
                new CrossfadeException(
                    Printable.quote(id)
                        + " is not a finding. The findings are "
                        + Arrays.toString(values())));
  }

  public Phase phase() {
    return phase;
  }

  public Severity severity() {
    return severity;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
