package dev.crossfade.it.groups;

import static java.util.stream.Collectors.joining;

import dev.crossfade.it.groups.Permissions.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.server.protocol.NamenodeProtocols;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.UserGroupInformation;

/** A real NameNode in a client's JVM, called as its RPC handlers call it. */
public final class EmbeddedNameNode implements Permissions {
  private static final int GROUPS = 2_000;
  private static final int DIRECTORIES = 60;
  private static final int QUESTIONS = 1_500;
  private static final List<Integer> GROUP_COUNTS = List.of(0, 1, 3, 8, 9, 100, 1_000, 1_500);
  private static final String SUPERGROUP = group(7);

  private final NamenodeProtocols nameNode;
  private final String superuser = UserGroupInformation.getLoginUser().getUserName();
  private final List<String> users = new ArrayList<>(List.of("fixed", "repeating"));

  public EmbeddedNameNode() throws IOException {
    Configuration conf = new HdfsConfiguration();
    conf.set("fs.defaultFS", "hdfs://localhost:0");
    conf.set("dfs.namenode.http-address", "localhost:0");
    conf.set("hadoop.tmp.dir", Files.createTempDirectory("namenode").toString());
    conf.set("hadoop.security.group.mapping", Memberships.class.getName());
    String many =
        IntStream.range(500, 1_500).mapToObj(EmbeddedNameNode::group).collect(joining(","));
    conf.set(
        "hadoop.user.group.static.mapping.overrides",
        "fixed=" + many + ";repeating=" + many + "," + many);
    conf.set("dfs.permissions.superusergroup", SUPERGROUP);
    conf.setBoolean("dfs.namenode.edits.noeditlogchannelflush", true);
    // Auditing is no part of the check.
    conf.set("dfs.namenode.audit.log.debug.cmdlist", "checkAccess");
    conf.setBoolean("dfs.namenode.top.enabled", false);
    Groups.getUserToGroupsMappingServiceWithLoadedConfiguration(conf);
    // Formatting registers the same metrics.
    DefaultMetricsSystem.setMiniClusterMode(true);
    NameNode.format(conf);
    nameNode = NameNode.createNameNode(new String[0], conf).getRpcServer();
    GROUP_COUNTS.forEach(count -> users.add("in" + count));
  }

  /** Names of several lengths. Each two neighbours have one hash code. */
  private static String group(int number) {
    int pair = number / 2;
    return List.of("eng-", "finance-", "data-platform-").get(pair % 3)
        + pair
        + (number % 2 == 0 ? "Aa" : "BB");
  }

  @Override
  public List<String> answers(long seed) throws IOException {
    Random random = new Random(seed);
    List<String> directories = buildTree("/seed" + seed, random);
    List<String> answers = new ArrayList<>();
    for (int round = 0; round < 3; round++) {
      for (int count : GROUP_COUNTS) {
        Memberships.OF_USER.put(
            "in" + count, random.ints(count, 0, GROUPS).mapToObj(EmbeddedNameNode::group).toList());
      }
      // Hadoop's cache holds the former groups until it is refreshed.
      ask(directories, random, answers);
      become(superuser);
      nameNode.refreshUserToGroupsMappings();
      ask(directories, random, answers);
      for (String user : users) {
        answers.add(user + " is in " + List.of(nameNode.getGroupsForUser(user)));
      }
    }
    return answers;
  }

  private List<String> buildTree(String root, Random random) throws IOException {
    become(superuser);
    List<String> directories = new ArrayList<>(List.of(root));
    while (directories.size() < DIRECTORIES) {
      String directory = pick(directories, random) + "/" + directories.size();
      nameNode.mkdirs(directory, new FsPermission((short) 0755), true);
      nameNode.setOwner(directory, pick(users, random), group(random.nextInt(GROUPS)));
      // Most can be entered, or few questions would reach a deep directory.
      int mode = random.nextInt(01000) | (random.nextInt(4) == 0 ? 0 : 0111);
      nameNode.setPermission(directory, new FsPermission((short) mode));
      for (int entries = random.nextInt(6) - 2; entries > 0; entries--) {
        String whom =
            random.nextInt(4) == 0
                ? "user:" + pick(users, random)
                : "group:" + group(random.nextInt(GROUPS));
        allow(directory, whom, pick(List.of(FsAction.values()), random));
      }
      directories.add(directory);
    }
    return directories;
  }

  private void ask(List<String> directories, Random random, List<String> answers)
      throws IOException {
    for (int i = 0; i < QUESTIONS; i++) {
      String user = pick(users, random);
      String directory = pick(directories, random);
      FsAction action = pick(List.of(FsAction.values()), random);
      become(user);
      try {
        nameNode.checkAccess(directory, action);
        answers.add("allowed: " + user + " " + action + " " + directory);
      } catch (AccessControlException e) {
        answers.add(e.getMessage());
      }
    }
  }

  @Override
  public boolean indexesGroups() throws IOException {
    join("indexed", 1_000);
    return Stream.of("indexed", "fixed")
        .map(user -> UserGroupInformation.createRemoteUser(user).getGroups())
        .allMatch(groups -> groups.getClass().getSimpleName().endsWith("ImmutableAsList"));
  }

  @Override
  public double nanosPerCheck(int groups, Target target, int checks) throws IOException {
    String user = "timed" + groups;
    String path = prepare(user, groups, target);
    become(user);
    long start = System.nanoTime();
    for (int i = 0; i < checks; i++) {
      nameNode.checkAccess(path, FsAction.READ);
    }
    return (System.nanoTime() - start) / (double) checks;
  }

  /**
   * The group that opens the path is in the middle of the user's. A directory stands for the file.
   */
  private String prepare(String user, int groups, Target target) throws IOException {
    String opening = join(user, groups).get(groups / 2);
    become(superuser);
    String path = "/" + user + "-" + target;
    nameNode.mkdirs(path, new FsPermission((short) 0755), false);
    if (target == Target.OWN_FILE) {
      nameNode.setOwner(path, user, null);
      return path;
    }
    for (String name : List.of("warehouse", "database", "table", "partition", "file")) {
      path += "/" + name;
      nameNode.mkdirs(path, new FsPermission((short) 0750), false);
      if (target == Target.GROUP_FILE) {
        nameNode.setOwner(path, null, opening);
      } else {
        for (String named : List.of(group(0), group(2), group(4), opening)) {
          allow(path, "group:" + named, FsAction.READ_EXECUTE);
        }
      }
    }
    return path;
  }

  private static List<String> join(String user, int groups) {
    return Memberships.OF_USER.computeIfAbsent(
        user, name -> IntStream.range(0, groups).mapToObj(i -> group(100 + i)).toList());
  }

  private void allow(String path, String whom, FsAction action) throws IOException {
    nameNode.modifyAclEntries(path, AclEntry.parseAclSpec(whom + ":" + action.SYMBOL, true));
  }

  private static void become(String user) {
    UserGroupInformation caller = UserGroupInformation.createRemoteUser(user);
    Server.getCurCall()
        .set(
            new Server.Call(-1, -1, null, null, RPC.RpcKind.RPC_PROTOCOL_BUFFER, new byte[0]) {
              @Override
              public UserGroupInformation getRemoteUser() {
                return caller;
              }
            });
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
