package dev.crossfade.selector.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.Settings;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.io.MD5Hash;
import org.jspecify.annotations.Nullable;

/**
 * Which of its own variables a Hadoop 3 NodeManager gives to a Hadoop 2 job, beyond its whitelist.
 * Hadoop 2 passed on nearly all of them, but a job must not get one that it never saw there.
 */
public final class InheritedVariables {
  /** Where a NodeManager's {@code /conf} page names the site's variables that it keeps back. */
  public static final String WITHHELD_KEY = Names.PREFIX + "internal.withheld-variables";

  /** Where it names those that it had on Hadoop 2, and has no longer. */
  public static final String LOST_KEY = Names.PREFIX + "internal.lost-variables";

  /** Hadoop 2 removes the first, and each shell sets the others anew. */
  private static final Pattern NEVER_INHERITED =
      Pattern.compile("HADOOP_CREDSTORE_PASSWORD|_|SHLVL|(OLD)?PWD|(SHELL|BASH)OPTS");

  /** The C library removes these as the setuid {@code container-executor} starts. */
  private static final Pattern REMOVED_BY_SETUID =
      Pattern.compile(
          "LD_\\w+|(GCONV_|LOC|NIS_|NLS)PATH|(GETCONF_|TMP|TZ)DIR|GLIBC_TUNABLES|HOSTALIASES"
              + "|LOCALDOMAIN|MALLOC_(CHECK_|TRACE)|RESOLV_HOST_CONF|RES_OPTIONS");

  private static final Pattern SECRET =
      Pattern.compile("(?i)PASS(WORD|WD|PHRASE)|SECRET|TOKEN|CREDENTIAL|(KEY|PASS|PWD)(\\b|_)");

  /** These describe the daemon's own JVM, and Hadoop 3's scripts set or extend most of them. */
  private static final Pattern OF_THE_DAEMON =
      Pattern.compile(
          "CLASSPATH|(JAVA_TOOL|_JAVA|JDK_JAVA)_OPTIONS"
              + "|(HADOOP|HDFS|YARN|MAPRED)_\\w*(OPTS|ENV_PROCESSED|OS_TYPE|LOGFILE|LOGGER)");

  /** These come from Hadoop, the plugin, a login or a service manager, and not from the site. */
  private static final Pattern NOT_OF_THE_SITE =
      Pattern.compile(
          "(HADOOP|HDFS|YARN|MAPRED|CROSSFADE|SSH|SUDO|XDG|DBUS|SYSTEMD|SELINUX|BASH_FUNC)_.*"
              + "|(CLASS)?PATH|JAVA_HOME|MALLOC_ARENA_MAX|HOME|USER|LOGNAME|SHELL|MAIL|HOSTNAME"
              + "|TERM|HIST\\w+|LESS\\w*|LS_COLORS|INVOCATION_ID|JOURNAL_STREAM");

  private final boolean linuxExecutor;

  /** Each name that containers inherited on Hadoop 2, with its {@link #fingerprint}. */
  private final @Nullable Map<String, String> onHadoop2;

  private InheritedVariables(boolean linuxExecutor, @Nullable Map<String, String> onHadoop2) {
    this.linuxExecutor = linuxExecutor;
    this.onHadoop2 = onHadoop2;
  }

  /** For a node whose NodeManager had this environment on Hadoop 2. */
  public static InheritedVariables after(Map<String, String> environment, boolean linuxExecutor) {
    Map<String, String> inherited = new TreeMap<>();
    environment.forEach(
        (name, value) -> {
          if (hadoop2PassesOn(name, linuxExecutor)) {
            inherited.put(name, fingerprint(name, value));
          }
        });
    return new InheritedVariables(linuxExecutor, inherited);
  }

  /** For a node of which nobody knows what it had on Hadoop 2. */
  public static InheritedVariables withoutRecord(boolean linuxExecutor) {
    return new InheritedVariables(linuxExecutor, null);
  }

  /** Reads what {@link #encode} wrote. */
  public static InheritedVariables decode(String text, boolean linuxExecutor) {
    Map<String, String> inherited = new TreeMap<>();
    for (String line : Settings.split(text, "\n")) {
      int end = line.indexOf(':');
      byte[] name = Base64.getDecoder().decode(line.substring(0, end));
      inherited.put(new String(name, UTF_8), line.substring(end + 1));
    }
    return new InheritedVariables(linuxExecutor, inherited);
  }

  /** A line for each variable that containers inherited on Hadoop 2. It holds no value. */
  public String encode() {
    StringBuilder text = new StringBuilder();
    if (onHadoop2 != null) {
      onHadoop2.forEach(
          (name, fingerprint) ->
              text.append(Base64.getEncoder().encodeToString(name.getBytes(UTF_8)))
                  .append(':')
                  .append(fingerprint)
                  .append('\n'));
    }
    return text.toString();
  }

  /**
   * Whether a job gets this variable of the Hadoop 3 NodeManager. Without a record, it gets no
   * variable that may be private, and under the Linux executor, any may be.
   */
  public boolean includes(String name, String value) {
    if (!hadoop2PassesOn(name, linuxExecutor)) {
      return false;
    }
    return onHadoop2 == null
        ? !linuxExecutor && !isPrivate(name)
        : fingerprint(name, value).equals(onHadoop2.get(name));
  }

  /** The site's variables in this environment that a job does not get, but may have had. */
  public SortedSet<String> withheldFrom(Map<String, String> environment, Set<String> whitelist) {
    return ofTheSite(
        environment.keySet(),
        name ->
            hadoop2PassesOn(name, linuxExecutor)
                && !whitelist.contains(name)
                && !includes(name, environment.getOrDefault(name, "")));
  }

  /** The site's variables that a job had on Hadoop 2, and that this environment lacks. */
  public SortedSet<String> missingFrom(Map<String, String> environment) {
    return onHadoop2 == null
        ? new TreeSet<>()
        : ofTheSite(onHadoop2.keySet(), name -> !environment.containsKey(name));
  }

  private static SortedSet<String> ofTheSite(Set<String> names, Predicate<String> concerned) {
    return names.stream()
        .filter(name -> !NOT_OF_THE_SITE.matcher(name).matches())
        .filter(concerned)
        .collect(toCollection(TreeSet::new));
  }

  private static boolean hadoop2PassesOn(String name, boolean linuxExecutor) {
    return !NEVER_INHERITED.matcher(name).matches()
        && !(linuxExecutor && REMOVED_BY_SETUID.matcher(name).matches());
  }

  /** A private variable counts as the same only with the same value. Any other may change. */
  private static String fingerprint(String name, String value) {
    return isPrivate(name) ? MD5Hash.digest(name + "=" + value).toString() : "";
  }

  private static boolean isPrivate(String name) {
    return SECRET.matcher(name).find() || OF_THE_DAEMON.matcher(name).matches();
  }
}
