package dev.crossfade.roll;

import static java.util.Objects.requireNonNull;

import dev.crossfade.checks.doctor.FindingType;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.YamlNode;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.plan.Service;
import dev.crossfade.roll.run.Commands;
import dev.crossfade.roll.run.Durations;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** An operator's description of a cluster. Relative paths start at the file's directory. */
public final class ClusterFile {
  /** What checks an image unless the file says otherwise: this distribution, on this host. */
  public static final String DEFAULT_IMAGE_CHECK =
      "\"$crossfade\" check-image --conf \"$conf\" --namenode \"$address\" --from \"$from_home\""
          + " --to \"$home\" ${to_conf:+--to-conf \"$to_conf\"}";

  static final String CLIENTS = "clients";
  static final String CHECK = "check";
  private static final String[] VERBS = {Commands.STOP, Commands.SWITCH, Commands.START};
  private static final int MOST = 1_000_000;

  final Path directory;
  final Path conf;
  final Path newConf;
  public final Path state;
  public final Limits limits = new Limits();
  final Set<FindingType> ignored = new HashSet<>();
  final List<Service> services = new ArrayList<>();
  final List<Service> clients = new ArrayList<>();
  final List<String> journalNodeWebs = new ArrayList<>();
  final List<String> routerWebs = new ArrayList<>();

  /** Empty if the site files and the cluster are to tell. */
  final List<String> nameServices = new ArrayList<>();

  private boolean hasRouters;

  private final Path file;
  private final Map<String, YamlNode> fields;

  /** By a member's label and a verb. The label is empty for all of Hadoop's roles. */
  private final Map<String, YamlNode> commands = new HashMap<>();

  public static ClusterFile read(Path file) throws IOException {
    return YamlNode.read(file, document -> new ClusterFile(file, document));
  }

  private ClusterFile(Path file, YamlNode document) {
    this.file = file;
    directory = requireNonNull(file.toAbsolutePath().getParent());
    fields =
        document.fields(
            "a cluster",
            "conf",
            "new-conf",
            "nameservices",
            "old-home",
            "new-home",
            "state",
            "keytab",
            "principal",
            "probe-user",
            "probe-queue",
            "ignore",
            "commands",
            "roles",
            "limits",
            "services",
            CLIENTS);
    conf =
        existingDirectory("conf")
            .orElseThrow(
                () ->
                    document.mistake(
                        "conf is missing: the directory with the cluster's site files"));
    newConf = existingDirectory("new-conf").orElse(conf);
    state =
        directory.resolve(
            field("state")
                .map(YamlNode::text)
                .orElse(
                    String.valueOf(file.getFileName()).replaceFirst("\\.ya?ml$", "") + ".roll"));
    if (existingDirectory("old-home").isPresent() != existingDirectory("new-home").isPresent()) {
      throw document.mistake("give both old-home and new-home, or neither");
    }
    field("nameservices").ifPresent(list -> nameServices.addAll(wordsOf(list, "nameservice")));
    if (field("keytab").isPresent() != field("principal").isPresent()) {
      throw document.mistake("give both keytab and principal, or neither");
    }
    field("ignore").ifPresent(ids -> ids.items().forEach(this::readIgnored));
    limits.probes = !ignored.contains(FindingType.PROBE);
    field("probe-queue").ifPresent(name -> limits.probeQueue = name.text());
    field("probe-user").ifPresent(name -> limits.probeUser = name.text());
    field("commands")
        .ifPresent(
            node ->
                addCommands(
                    "",
                    node.fields(
                        "commands",
                        Commands.STOP,
                        Commands.SWITCH,
                        Commands.START,
                        Commands.STATUS,
                        CHECK,
                        Commands.CHECK_IMAGE)));
    field("roles").ifPresent(this::readRoles);
    field("limits").ifPresent(this::readLimits);
    field("services").ifPresent(list -> list.items().forEach(this::readService));
    field(CLIENTS).ifPresent(this::readClients);
  }

  private Optional<YamlNode> field(String name) {
    return Optional.ofNullable(fields.get(name));
  }

  private Optional<Path> existingDirectory(String name) {
    return field(name)
        .map(
            node -> {
              Path path = directory.resolve(node.text());
              if (!Files.isDirectory(path)) {
                throw node.mistake(Printable.quote(path.toString()) + " is not a directory");
              }
              return path.normalize();
            });
  }

  private void readIgnored(YamlNode id) {
    try {
      ignored.add(FindingType.withId(id.text()));
    } catch (CrossfadeException e) {
      throw id.mistake(String.valueOf(e.getMessage()));
    }
  }

  private void readRoles(YamlNode roles) {
    String[] names =
        RollMember.ROLES.stream()
            .filter(role -> role != Role.SERVICE)
            .map(Role::toString)
            .toArray(String[]::new);
    roles
        .fields("roles", names)
        .forEach(
            (role, node) -> {
              boolean isRouter = role.equals(Role.ROUTER.toString());
              hasRouters |= isRouter;
              Map<String, YamlNode> own =
                  isRouter || role.equals(Role.JOURNAL_NODE.toString())
                      ? node.fields(
                          "a role",
                          Commands.STOP,
                          Commands.SWITCH,
                          Commands.START,
                          Commands.STATUS,
                          "web")
                      : node.fields(
                          "a role",
                          Commands.STOP,
                          Commands.SWITCH,
                          Commands.START,
                          Commands.STATUS);
              YamlNode web = own.remove("web");
              if (web != null && isRouter) {
                routerWebs.addAll(addressesOf(web));
              } else if (web != null) {
                journalNodeWebs.addAll(web.texts());
              }
              addCommands(role, own);
            });
  }

  private void readLimits(YamlNode node) {
    Map<String, Consumer<YamlNode>> readers = new LinkedHashMap<>();
    readers.put("batch", value -> limits.batch = value.number(1, MOST));
    readers.put("failures", value -> limits.failures = value.number(0, MOST));
    readers.put("failed-applications", value -> limits.failedApplications = value.number(0, MOST));
    readers.put("missing-blocks", value -> limits.missingBlocks = value.number(0, 999 * MOST));
    readers.put("free-percent", value -> limits.freePercent = value.number(0, 100));
    readers.put(
        "allow-last-replica", value -> limits.allowLastReplica = value.flag("allow-last-replica"));
    readers.put("command", value -> limits.command = durationOf(value));
    readers.put("start", value -> limits.start = durationOf(value));
    readers.put("health", value -> limits.health = durationOf(value));
    readers.put("drain", value -> limits.drain = durationOf(value));
    readers.put(Commands.CHECK_IMAGE, value -> limits.checkImage = durationOf(value));
    readers.put("restart", value -> limits.restart = durationOf(value));
    node.fields("limits", readers.keySet().toArray(new String[0]))
        .forEach((name, value) -> requireNonNull(readers.get(name)).accept(value));
  }

  private static Duration durationOf(YamlNode node) {
    return Durations.parse(node.text())
        .filter(time -> !time.isZero())
        .orElseThrow(
            () ->
                node.mistake(
                    "expected a time such as 90s, 5m or 2h, not " + Printable.quote(node.text())));
  }

  private void readService(YamlNode node) {
    Map<String, YamlNode> given =
        node.fields(
            "a service",
            "name",
            "hosts",
            "batch",
            Commands.DRAIN,
            Commands.RESTART,
            Commands.PROBE);
    YamlNode name = given.remove("name");
    if (name == null
        || !given.containsKey(Commands.RESTART)
        || !given.containsKey(Commands.PROBE)) {
      throw node.mistake("a service needs a name, hosts, a restart and a probe");
    }
    boolean taken =
        name.text().equals(CLIENTS)
            || RollMember.ROLES.stream()
                .filter(role -> role != Role.ROUTER || hasRouters)
                .anyMatch(role -> role.toString().equals(name.text()))
            || services.stream().anyMatch(other -> other.name.equals(name.text()));
    if (taken) {
      throw name.mistake("the name " + Printable.quote(name.text()) + " is taken");
    }
    services.add(serviceOf(name.text(), node, given, 1));
  }

  private void readClients(YamlNode node) {
    Map<String, YamlNode> given =
        node.fields("the clients", "hosts", "batch", "refresh", Commands.PROBE);
    YamlNode refresh = given.remove("refresh");
    if (refresh == null) {
      throw node.mistake("the clients need hosts and a refresh");
    }
    given.put(Commands.RESTART, refresh);
    clients.add(serviceOf(CLIENTS, node, given, 50));
  }

  private Service serviceOf(
      String name, YamlNode node, Map<String, YamlNode> given, int usualBatch) {
    YamlNode list = given.remove("hosts");
    if (list == null) {
      throw node.mistake("hosts is missing");
    }
    List<String> hosts = wordsOf(list, "host");
    YamlNode batch = given.remove("batch");
    addCommands(name, given);
    return new Service(name, hosts, batch == null ? usualBatch : batch.number(1, MOST));
  }

  private static List<String> wordsOf(YamlNode list, String what) {
    Set<String> words = new LinkedHashSet<>();
    for (YamlNode word : list.items()) {
      if (!word.text().matches("[^\\s\\h,]+")) {
        throw word.mistake(
            Printable.quote(word.text()) + " is not one " + what + ". Write a list as [a, b]");
      }
      if (!words.add(word.text())) {
        throw word.mistake(Printable.quote(word.text()) + " appears twice");
      }
    }
    return new ArrayList<>(words);
  }

  private static List<String> addressesOf(YamlNode list) {
    for (YamlNode address : list.items()) {
      if (!address.text().matches("[^\\s\\h,/]+:\\d{1,5}")) {
        throw address.mistake(Printable.quote(address.text()) + " is not one HOST:PORT");
      }
    }
    return wordsOf(list, "address");
  }

  /** Routers often have other hosts, users and scripts than Hadoop's daemons, or other owners. */
  boolean hasRouters() {
    return hasRouters;
  }

  private void addCommands(String label, Map<String, YamlNode> given) {
    given.forEach(
        (verb, command) -> {
          // The shell would take either for a part of a word.
          if (command.text().matches("(?s).*[\u00a0\u2018\u2019\u201c\u201d].*")) {
            throw command.mistake("the command has a curly quote or a no-break space");
          }
          commands.put(label + " " + verb, command);
        });
  }

  Optional<String> commandOf(RollMember member, String verb) {
    return nodeOf(member, verb).map(YamlNode::text);
  }

  private Optional<YamlNode> nodeOf(RollMember member, String verb) {
    YamlNode shared = member.role == Role.SERVICE ? null : commands.get(" " + verb);
    return Optional.ofNullable(commands.getOrDefault(member.label() + " " + verb, shared));
  }

  Optional<Path> keytab() {
    return field("keytab").map(node -> directory.resolve(node.text()));
  }

  /** Given if the keytab is. */
  String principal() {
    return field("principal").map(YamlNode::text).orElse("");
  }

  Optional<String> check() {
    return Optional.ofNullable(commands.get(" " + CHECK)).map(YamlNode::text);
  }

  /** Throws unless the file has every command that the plan needs. */
  void requireCommandsFor(RollPlan plan) {
    for (RollMember member : plan.members()) {
      for (String verb : member.role == Role.SERVICE ? new String[] {Commands.RESTART} : VERBS) {
        if (!nodeOf(member, verb).isPresent()
            && !(verb.equals(Commands.SWITCH) && plan.version.isEmpty())) {
          throw new CrossfadeException(
              file + " has no command to " + verb + " a " + member.label());
        }
      }
      boolean takesArguments =
          nodeOf(member, Commands.START)
              .filter(start -> start.text().matches("(?s).*\\$\\{?args\\b.*"))
              .isPresent();
      if (!plan.after(member).arguments.isEmpty() && !takesArguments) {
        throw nodeOf(member, Commands.START)
            .get()
            .mistake("the start of a " + member.role + " must pass $args on to the daemon")
            .at(file.toString());
      }
    }
  }

  /** The old Hadoop and the new. */
  List<HadoopHome> homes() throws IOException {
    try {
      return fields.containsKey("old-home")
          ? Arrays.asList(
              HadoopHome.at(existingDirectory("old-home").get()),
              HadoopHome.at(existingDirectory("new-home").get()))
          : ConfDirectory.at(conf).outerHomes();
    } catch (CrossfadeException e) {
      throw e.at(file + ": old-home and new-home");
    }
  }
}
