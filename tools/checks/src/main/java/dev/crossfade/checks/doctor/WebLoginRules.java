package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.topology.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.security.ShellBasedUnixGroupsMapping;

/**
 * Whether the web ports of a secured cluster ask for a ticket on Hadoop 3, with a keytab that every
 * daemon can read. Hadoop 2 puts SPNEGO before HDFS's servlets whatever the setting says.
 */
final class WebLoginRules {
  private static final String TYPE = "hadoop.http.authentication.type";
  private static final String PRINCIPAL = "hadoop.http.authentication.kerberos.principal";
  private static final String KEYTAB = "hadoop.http.authentication.kerberos.keytab";
  private static final String HDFS_WEB = "dfs.web.authentication.kerberos.";
  private static final String YARN_WEB_KEYTAB = "yarn.nodemanager.webapp.spnego-keytab-file";
  private static final Map<Role, String> OWN_KEYTABS = new EnumMap<>(Role.class);

  static {
    OWN_KEYTABS.put(Role.JOURNAL_NODE, "dfs.journalnode.keytab.file");
    OWN_KEYTABS.put(Role.NAME_NODE, "dfs.namenode.keytab.file");
    OWN_KEYTABS.put(Role.DATA_NODE, "dfs.datanode.keytab.file");
    OWN_KEYTABS.put(Role.RESOURCE_MANAGER, "yarn.resourcemanager.keytab");
    OWN_KEYTABS.put(Role.NODE_MANAGER, "yarn.nodemanager.keytab");
    OWN_KEYTABS.put(Role.HISTORY_SERVER, "mapreduce.jobhistory.keytab");
  }

  private final Site site;
  private final EffectiveSettings conf;
  private final Findings findings;

  WebLoginRules(Site site, Findings findings) {
    this.site = site;
    this.conf = site.newer.conf;
    this.findings = findings;
  }

  void check() throws IOException {
    if (!site.canDowngrade() || !site.newer.usesKerberos()) {
      return;
    }
    if (conf.text(TYPE).equals("simple")) {
      checkMissingLogin();
    } else if (conf.text(TYPE).equals("kerberos") && conf.isSet(KEYTAB)) {
      checkKeytab();
    }
  }

  private void checkMissingLogin() {
    String problem =
        "Hadoop 3 will ask for no ticket on the web ports of NameNodes and JournalNodes, which"
            + " serve WebHDFS, fsck, images and edits. It will believe any user's name.";
    Map<String, String> login = new LinkedHashMap<>();
    login.put(TYPE, "kerberos");
    if (!conf.isSet(PRINCIPAL) && !conf.text(HDFS_WEB + "principal").isEmpty()) {
      login.put(PRINCIPAL, conf.text(HDFS_WEB + "principal"));
    }
    Optional<String> keytab = sharedKeytab();
    keytab.ifPresent(file -> login.put(KEYTAB, file));
    Finding byProperties = Finding.set(FindingType.WEB_LOGIN, problem, login);
    // Without the keytab, those properties would do harm.
    findings.add(
        keytab.isPresent()
            ? byProperties
            : Finding.of(FindingType.WEB_LOGIN, problem, makeKeytab() + " " + byProperties.fix()));
  }

  private void checkKeytab() throws IOException {
    String written = site.newer.directory.only("core-site.xml").getRaw(KEYTAB);
    List<Role> lockedOut = lockedOutOf(conf.text(KEYTAB));
    if (written != null && written.contains("${user.")) {
      findings.skip(KEYTAB + ", which differs between the daemons' users.");
    } else if (!lockedOut.isEmpty()) {
      String problem =
          String.format(
              "The %s cannot read %s, and will answer every web request with 403.",
              TrialRules.titles(lockedOut), conf.text(KEYTAB));
      findings.add(
          sharedKeytab()
              .map(file -> Finding.set(FindingType.WEB_LOGIN, problem, KEYTAB, file))
              .orElse(Finding.of(FindingType.WEB_LOGIN, problem, makeKeytab())));
    } else if (!nodeManagersRead(conf.text(KEYTAB))) {
      findings.skip("Whether the NodeManagers can read " + conf.text(KEYTAB) + ".");
    }
  }

  private static String makeKeytab() {
    return "On each host, put only the HTTP principal into a keytab that the users of all daemons"
        + " can read, such as one of root:hadoop with mode 440, and name it in core-site.xml as "
        + KEYTAB
        + ".";
  }

  /** One with the HTTP principal that the site already has, and that all daemons can read. */
  private Optional<String> sharedKeytab() {
    return Stream.of(KEYTAB, HDFS_WEB + "keytab", YARN_WEB_KEYTAB)
        .filter(conf::isSet)
        .map(conf::text)
        .filter(file -> lockedOutOf(file).isEmpty() && nodeManagersRead(file))
        .findFirst();
  }

  private boolean nodeManagersRead(String file) {
    return mayRead(Role.NODE_MANAGER, file).orElse(false);
  }

  private List<Role> lockedOutOf(String file) {
    return OWN_KEYTABS.keySet().stream()
        .filter(role -> !mayRead(role, file).orElse(true))
        .collect(toList());
  }

  /** Empty if this host does not show it. A daemon's user is one who can read its own keytab. */
  private Optional<Boolean> mayRead(Role role, String file) {
    String key = OWN_KEYTABS.getOrDefault(role, "");
    String own = conf.text(key);
    if (file.equals(own)
        || (role == Role.NODE_MANAGER && file.equals(conf.text(YARN_WEB_KEYTAB)))) {
      return Optional.of(true);
    }
    if (!conf.isSet(key)) {
      return Optional.empty();
    }
    try {
      return Optional.of(hasTheReadersOf(attributesOf(own), attributesOf(file)));
    } catch (IOException notOnThisHost) {
      boolean isHdfsOwn =
          OWN_KEYTABS.values().stream()
              .anyMatch(other -> other.startsWith("dfs.") && conf.text(other).equals(file));
      return role == Role.NODE_MANAGER && isHdfsOwn ? Optional.of(false) : Optional.empty();
    }
  }

  private static PosixFileAttributes attributesOf(String file) throws IOException {
    return Files.readAttributes(Paths.get(file), PosixFileAttributes.class);
  }

  private static boolean hasTheReadersOf(PosixFileAttributes own, PosixFileAttributes file)
      throws IOException {
    if (file.permissions().contains(PosixFilePermission.OTHERS_READ)
        || file.owner().equals(own.owner())) {
      return true;
    }
    return file.permissions().contains(PosixFilePermission.GROUP_READ)
        && (file.group().equals(own.group())
            || new ShellBasedUnixGroupsMapping()
                .getGroups(own.owner().getName())
                .contains(file.group().getName()));
  }
}
