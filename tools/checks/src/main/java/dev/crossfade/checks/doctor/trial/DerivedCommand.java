package dev.crossfade.checks.doctor.trial;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopComponent;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.Jdk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The command that Apache's scripts would make of a site's variables, for where a home has no
 * scripts, or they cannot be run safely.
 */
public final class DerivedCommand {
  private final HadoopHome home;
  private final Role role;
  private final Map<String, String> variables;
  private final String program;
  private final String daemon;
  private final List<String> options = new ArrayList<>();

  private DerivedCommand(HadoopHome home, Role role, Map<String, String> variables) {
    this.home = home;
    this.role = role;
    this.variables = variables;
    this.program = StartScripts.programOf(role).toUpperCase(Locale.ROOT);
    this.daemon = role.toString().toUpperCase(Locale.ROOT);
  }

  /** The variables are those that the site's {@code *-env.sh} leave for this daemon. */
  public static DaemonCommand of(HadoopHome home, Role role, Map<String, String> variables) {
    DerivedCommand command = new DerivedCommand(home, role, variables);
    return home.version().line() == 2 ? command.onHadoop2() : command.onHadoop3();
  }

  private DaemonCommand onHadoop2() {
    String heap = first(heapVariable(), isYarn() ? "YARN_HEAPSIZE" : "HADOOP_HEAPSIZE");
    options.add("-Xmx" + or(heap, "1000") + "m");
    add(first(isYarn() ? "YARN_OPTS" : "HADOOP_OPTS"));
    String logger = first(isYarn() ? "YARN_ROOT_LOGGER" : "HADOOP_ROOT_LOGGER");
    options.add("-Dhadoop.root.logger=" + or(logger, "INFO,RFA"));
    add(first(isYarn() ? ownOptions() : oldOptions()));
    if (program.equals("HDFS")) {
      options.add("-Dhadoop.security.logger=" + or(first("HADOOP_SECURITY_LOGGER"), "INFO,RFAS"));
    }
    return command(
        first("HADOOP_CONF_DIR"),
        first("HADOOP_CLASSPATH") + ":" + (isYarn() ? first("YARN_USER_CLASSPATH") : ""));
  }

  /** Where one of Hadoop 2's variables is set, Hadoop 3 takes it in place of its own. */
  private DaemonCommand onHadoop3() {
    add(replaced("YARN_OPTS", "HADOOP_OPTS"));
    addUnlessGiven("-Dhdfs.audit.logger=", or(first("HDFS_AUDIT_LOGGER"), "INFO,NullAppender"));
    String own = first(oldOptions(), ownOptions());
    add(own);
    String heap = first(heapVariable(), "HADOOP_HEAPSIZE_MAX", "HADOOP_HEAPSIZE");
    if (!heap.isEmpty()) {
      addUnlessGiven("-Xmx", heap.matches("\\d+") ? heap + "m" : heap);
    }
    addUnlessGiven("-Dhadoop.root.logger=", or(first("HADOOP_DAEMON_ROOT_LOGGER"), "INFO,RFA"));
    addUnlessGiven(
        "-Dhadoop.security.logger=",
        own.isEmpty() ? "INFO,RFAS" : or(first("HADOOP_SECURITY_LOGGER"), "INFO,NullAppender"));
    return command(
        replaced("YARN_CONF_DIR", "HADOOP_CONF_DIR"),
        replaced("YARN_USER_CLASSPATH", "HADOOP_CLASSPATH"));
  }

  private DaemonCommand command(String confDirectory, String siteClassPath) {
    List<String> classPath = new ArrayList<>(home.classPath());
    classPath.add(0, confDirectory);
    boolean siteFirst =
        !replaced("YARN_USER_CLASSPATH_FIRST", "HADOOP_USER_CLASSPATH_FIRST").isEmpty();
    classPath.addAll(siteFirst ? 0 : classPath.size(), Settings.split(siteClassPath, ":"));
    classPath.add(home.jarDirectory(HadoopComponent.HDFS).toString());
    classPath.add(DaemonStarter.EMPTY_WEBAPPS);
    Path nativeDirectory = home.root().resolve("lib/native");
    addUnlessGiven("-Djava.library.path=", first("JAVA_LIBRARY_PATH") + ":" + nativeDirectory);
    Map<String, String> exported = new HashMap<>(variables);
    exported.put("HADOOP_CONF_DIR", confDirectory);
    // Java 8 ignores this variable.
    exported.merge("JDK_JAVA_OPTIONS", Jdk.ADD_OPENS, (site, own) -> site + " " + own);
    return new DaemonCommand(first("JAVA_HOME") + "/bin/java", options, classPath, exported);
  }

  private boolean isYarn() {
    return program.equals("YARN");
  }

  private String ownOptions() {
    return program + "_" + daemon + "_OPTS";
  }

  private String oldOptions() {
    return "HADOOP_" + (role == Role.HISTORY_SERVER ? "JOB_" : "") + daemon + "_OPTS";
  }

  /** HDFS's daemons have none, so this names one that is not set. */
  private String heapVariable() {
    return (role == Role.HISTORY_SERVER ? "HADOOP_JOB_" : "YARN_") + daemon + "_HEAPSIZE";
  }

  private String replaced(String inYarn, String general) {
    return isYarn() ? first(inYarn, general) : first(general);
  }

  /** The value of the first variable that has one. */
  private String first(String... names) {
    return Stream.of(names)
        .map(name -> variables.getOrDefault(name, ""))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }

  private static String or(String value, String fallback) {
    return value.isEmpty() ? fallback : value;
  }

  private void add(String words) {
    options.addAll(Settings.split(words, "\\s"));
  }

  private void addUnlessGiven(String prefix, String value) {
    if (options.stream().noneMatch(option -> option.startsWith(prefix))) {
      options.add(prefix + value);
    }
  }
}
