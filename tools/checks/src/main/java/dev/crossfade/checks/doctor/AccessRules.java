package dev.crossfade.checks.doctor;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.conf.Setting;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authorize.AccessControlList;

/** Whether the daemons will take the calls that a roll and the plugin make. */
final class AccessRules {
  private static final String POLICY = "hadoop-policy.xml";

  private final Site site;
  private final GroupSource source;
  private final Findings findings;
  private final Map<String, Optional<List<String>>> groups = new HashMap<>();

  /** Tells a user's groups as the cluster has them. This host may not know the user at all. */
  interface GroupSource {
    List<String> groupsOf(String user) throws IOException;
  }

  AccessRules(Site site, GroupSource source, Findings findings) {
    this.site = site;
    this.source = source;
    this.findings = findings;
  }

  /** Up to 2.7.3, a DataNode compares only the short name with its own, as a NameNode does. */
  void checkSuperuser(UserGroupInformation caller, LiveDaemon dataNode, EffectiveSettings conf)
      throws IOException {
    if (!caller.hasKerberosCredentials() || conf.is("dfs.permissions.enabled", false)) {
      return;
    }
    String supergroup = conf.text("dfs.permissions.superusergroup");
    if (groupsOf(caller.getShortUserName()).map(own -> own.contains(supergroup)).orElse(true)) {
      return;
    }
    String principal =
        principalOf(
            dataNode,
            conf.text("dfs.datanode.kerberos.principal"),
            conf.text("dfs.datanode.hostname"));
    if (principal.equals(caller.getUserName())) {
      return;
    }
    String shortName = shortNameOf(principal);
    if (shortName.equals(caller.getShortUserName())) {
      findings.add(
          Finding.of(
              FindingType.SUPERUSER,
              String.format(
                  "From 2.7.4 on, a DataNode takes %s for a superuser only if %s is in the group"
                      + " %s. A roll could not have it tell its writers to wait for a restart.",
                  caller.getUserName(), shortName, supergroup),
              String.format(
                  "Add %s to the group %s on the NameNodes' and DataNodes' hosts, or set"
                      + " dfs.permissions.superusergroup to a group that it is in.",
                  shortName, supergroup)),
          dataNode);
    } else {
      findings.skip(
          "Whether DataNodes take a roll's calls, as "
              + caller.getUserName()
              + " is no superuser of HDFS. Run doctor with the ticket that the roll will use.");
    }
  }

  /** A roll checks each image before a NameNode starts on it. To be a superuser is not enough. */
  void checkImageAccess(
      UserGroupInformation caller, List<LiveDaemon> nameNodes, EffectiveSettings conf)
      throws IOException {
    String user = caller.getShortUserName();
    String administrators = "dfs.cluster.administrators";
    // A space comes before the groups, so the value is not trimmed.
    String acl = conf.find(administrators).map(Setting::value).orElse("");
    if (!caller.hasKerberosCredentials() || includes(acl, user).orElse(true)) {
      return;
    }
    String supergroup = conf.text("dfs.permissions.superusergroup");
    boolean superuser = groupsOf(user).map(own -> own.contains(supergroup)).orElse(false);
    for (LiveDaemon nameNode : nameNodes) {
      String principal = principalOf(nameNode, conf.text("dfs.namenode.kerberos.principal"), "");
      if (principal.equals(caller.getUserName())) {
        return;
      }
      superuser |= shortNameOf(principal).equals(user);
    }
    if (superuser) {
      findings.add(
          Finding.set(
              FindingType.IMAGE_ACCESS,
              "NameNodes will not give their image to "
                  + caller.getUserName()
                  + ", so a roll cannot check it, and pauses. They read this property at their"
                  + " start.",
              administrators,
              withUser(acl, user)));
    }
  }

  private static String withUser(String acl, String user) {
    return user + (acl.isEmpty() || acl.startsWith(" ") ? "" : ",") + acl;
  }

  private static String principalOf(LiveDaemon daemon, String pattern, String host)
      throws IOException {
    return host.isEmpty()
        ? SecurityUtil.getServerPrincipal(
            pattern, InetAddress.getByName(Addresses.hostOf(daemon.endpoint().toString())))
        : SecurityUtil.getServerPrincipal(pattern, host);
  }

  private static String shortNameOf(String principal) {
    return UserGroupInformation.createRemoteUser(principal).getShortUserName();
  }

  /** A stock NodeManager uses neither protocol under its own name. */
  void checkServiceAcls(String nodeManagerUser) throws IOException {
    for (Setup setup : site.setups()) {
      if (!setup.conf.is("hadoop.security.authorization", true)) {
        continue;
      }
      if (!setup.directory.otherFiles().contains(POLICY)) {
        findings.skip(
            "The service ACLs, as " + setup.directory + " has no readable " + POLICY + ".");
        continue;
      }
      Configuration policy = setup.directory.only("core-site.xml", POLICY);
      checkAcl(
          nodeManagerUser, policy, "security.applicationclient.protocol.acl", "ResourceManager");
      checkAcl(nodeManagerUser, policy, "security.client.protocol.acl", "NameNode");
    }
  }

  private void checkAcl(String user, Configuration policy, String key, String master) {
    String general = "security.service.authorization.default.acl";
    String allowing = policy.get(key) == null ? general : key;
    String blocking = (policy.get(key + ".blocked") == null ? general : key) + ".blocked";
    boolean blocked = includes(policy.get(blocking, ""), user).orElse(false);
    if (blocked || !includes(policy.get(allowing, "*"), user).orElse(true)) {
      findings.add(
          Finding.of(
              FindingType.SERVICE_ACL,
              String.format(
                  "The %s will refuse the plugin's calls as %s, so nodes will refuse applications.",
                  master, user),
              String.format(
                  "In %s, %s, and run: %s -refreshServiceAcl",
                  POLICY,
                  blocked
                      ? "take " + user + " out of " + blocking
                      : "add " + user + " to " + allowing,
                  master.equals("NameNode") ? "hdfs dfsadmin" : "yarn rmadmin")));
    }
  }

  /**
   * The nodes keep the record of applications. Besides its owner, those who may view an application
   * are the ResourceManager's own user, YARN's administrators, and those of its queue.
   */
  void checkApplicationAcls(String nodeManagerUser, LiveDaemon manager) throws IOException {
    EffectiveSettings conf = manager.endpoint().settings();
    String key = "yarn.admin.acl";
    String administrators = conf.find(key).map(Setting::value).orElse("*");
    if (!conf.is("yarn.acl.enable", true)
        || includes(administrators, nodeManagerUser).orElse(true)
        || userOf(manager, conf).equals(nodeManagerUser)) {
      return;
    }
    Setup setup = manager.version().line() == 2 ? site.older : site.newer;
    Optional<String> ofQueues = RootQueue.administrators(conf, setup.directory);
    if (ofQueues.isPresent() && includes(ofQueues.get(), nodeManagerUser).orElse(true)) {
      return;
    }
    String filter = "yarn.webapp.filter-entity-list-by-user";
    // Hadoop 2 ignores the filter, but its site files may already have it for the upgrade.
    String loss =
        conf.is(filter, true) || site.newer.conf.is(filter, true)
            ? "With "
                + filter
                + ", Hadoop 3 does not even list them, so they get no record, and a"
                + " job that breaks is not held."
            : "Their records lack the cause of a failure and the resources used, so a job that"
                + " breaks is held only after its second failure.";
    findings.add(
        Finding.set(
            FindingType.HIDDEN_APPLICATIONS,
            String.format(
                "The NodeManagers' user %s may not view other users' applications in the queues"
                    + " that it does not administer%s. %s A ResourceManager needs a restart for"
                    + " the fix.",
                nodeManagerUser,
                ofQueues.isPresent()
                    ? ""
                    : ", if there are any: the queues' ACLs could not be read",
                loss),
            key,
            withUser(administrators, nodeManagerUser).trim()),
        manager);
  }

  private static String userOf(LiveDaemon manager, EffectiveSettings conf) throws IOException {
    return conf.text("hadoop.security.authentication").equalsIgnoreCase("kerberos")
        ? shortNameOf(principalOf(manager, conf.text("yarn.resourcemanager.principal"), ""))
        : StateRules.processUserOf(manager);
  }

  /** Empty if that depends on groups which are unknown. */
  private Optional<Boolean> includes(String text, String user) {
    AccessControlList acl = new AccessControlList(text);
    if (acl.isAllAllowed() || acl.getUsers().contains(user)) {
      return Optional.of(true);
    }
    return acl.getGroups().isEmpty()
        ? Optional.of(false)
        : groupsOf(user).map(own -> own.stream().anyMatch(acl.getGroups()::contains));
  }

  private synchronized Optional<List<String>> groupsOf(String user) {
    return groups.computeIfAbsent(user, this::ask);
  }

  private Optional<List<String>> ask(String user) {
    try {
      return Optional.of(source.groupsOf(user));
    } catch (IOException e) {
      findings.skip(
          "What the groups of "
              + user
              + " allow, as they are unknown: "
              + Printable.withoutTrace(e));
      return Optional.empty();
    }
  }
}
