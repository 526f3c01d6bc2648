package dev.crossfade.roll.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.DistributionCache;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.Wait;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.protocol.proto.ClientNamenodeProtocolProtos.DatanodeReportTypeProto;
import org.apache.hadoop.hdfs.protocol.proto.ClientNamenodeProtocolProtos.GetDatanodeReportRequestProto;
import org.apache.hadoop.hdfs.protocolPB.ClientNamenodeProtocolPB;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;

/**
 * Records what {@code RecordedCluster} serves: an HA sandbox with the agent and the plugin, two
 * DataNodes, one block on both and one block on only one. To record anew, after a build:
 *
 * <pre>
 * java -cp 'DISTRIBUTION/lib/cli/*' ReplyRecorder.java tools/cluster/src/test/resources/dev/crossfade/cluster 2.7.3 3.3.6
 * </pre>
 */
final class ReplyRecorder {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String NAME_NODE = "Hadoop:service=NameNode,name=";
  private static final String MANAGER = "Hadoop:service=ResourceManager,name=";

  /** By bean, the attributes that are read. */
  private static final Map<String, String> BEANS =
      new TreeMap<>(
          Map.of(
              NAME_NODE + "NameNodeInfo",
              "SoftwareVersion|Safemode|LiveNodes|DeadNodes|NameJournalStatus|PercentRemaining"
                  + "|NumberOfMissingBlocks|UpgradeFinalized|RollingUpgradeStatus",
              NAME_NODE + "NameNodeStatus",
              "State",
              NAME_NODE + "ECBlockGroupsState",
              "TotalECBlockGroups",
              MANAGER + "RMNMInfo",
              "LiveNodeManagers",
              MANAGER + "ClusterMetrics",
              "NumLostNMs",
              "Hadoop:service=NodeManager,name=Crossfade*,*",
              "tag.(Runtime|HadoopVersion|JavaRelease|PatchesContainers)",
              "Crossfade:name=Patches",
              "Applied|Off|Failed",
              "Crossfade:name=Storage",
              "KeptFor|CanGoBack|Reason",
              "java.lang:type=Runtime",
              "StartTime|Uptime|ClassPath|SystemProperties"));

  private static final Map<Role, List<String>> WEB_AND_RPC_KEYS =
      new TreeMap<>(
          Map.of(
              Role.JOURNAL_NODE,
              List.of("dfs.journalnode.http-address", "dfs.journalnode.rpc-address"),
              Role.NAME_NODE,
              List.of("dfs.namenode.http-address", "dfs.namenode.rpc-address"),
              Role.DATA_NODE,
              List.of("dfs.datanode.http.address", "dfs.datanode.ipc.address"),
              Role.RESOURCE_MANAGER,
              List.of("yarn.resourcemanager.webapp.address", "yarn.resourcemanager.address"),
              Role.NODE_MANAGER,
              List.of("yarn.nodemanager.webapp.address", "yarn.nodemanager.address")));

  private final Sandbox sandbox;
  private final ObjectNode recording = JSON.createObjectNode();

  private ReplyRecorder(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  public static void main(String[] arguments) throws Exception {
    for (String version : List.of(arguments).subList(1, arguments.length)) {
      try (Sandbox sandbox = Sandbox.in(Files.createTempDirectory("recording"))) {
        ReplyRecorder recorder = new ReplyRecorder(sandbox);
        recorder.start(DistributionCache.ofUser().get(version));
        recorder.record();
        Files.writeString(Path.of(arguments[0], "replies-" + version + ".json"), recorder.text());
      }
    }
  }

  private void start(Distribution hadoop) throws IOException {
    DistributionCache cache = DistributionCache.ofUser();
    sandbox.set("crossfade.formats", "hadoop2.7").addHaMasters(hadoop);
    sandbox.add(Role.DATA_NODE, hadoop);
    // It runs no history server.
    for (String key : List.of("address", "admin.address", "webapp.address")) {
      sandbox.unset("mapreduce.jobhistory." + key);
    }
    PluginInstaller.ofThisDistribution(cache.get("2.7.3"), cache.get("3.3.6"))
        .installOn(sandbox.add(Role.NODE_MANAGER, hadoop));
    for (Role role : WEB_AND_RPC_KEYS.keySet()) {
      if (role == Role.NODE_MANAGER
          || (role != Role.JOURNAL_NODE && hadoop.version().startsWith("3."))) {
        String agent = "-javaagent:" + OwnJars.agentBeside(OwnJars.plugin());
        sandbox.all(role).forEach(daemon -> daemon.javaOptions(agent));
      }
    }
    sandbox.start();
    sandbox.awaitWritable();
    Daemon manager = sandbox.active(Role.RESOURCE_MANAGER);
    Wait.until("a healthy node", () -> manager.jmx(MANAGER + "RMNMInfo").contains("RUNNING"));
  }

  private void record() throws IOException, ServiceException {
    Configuration conf = ConfDirectory.at(sandbox.confDirectory()).forClients();
    Daemon active = sandbox.active(Role.NAME_NODE);
    try (FileSystem files = FileSystem.newInstance(conf)) {
      for (short replicas = 1; replicas <= 2; replicas++) {
        try (OutputStream out =
            files.create(new org.apache.hadoop.fs.Path("/" + replicas), replicas)) {
          out.write(1);
        }
      }
      Wait.until(
          "all replicas", () -> active.jmx(NAME_NODE + "NameNodeInfo").contains("numBlocks\\\":2"));
      recording.set("site", JSON.valueToTree(new TreeMap<>(sandbox.settings())));
      for (Role role : WEB_AND_RPC_KEYS.keySet()) {
        for (Daemon daemon : sandbox.all(role)) {
          recordWeb(daemon, recording.withObjectProperty("daemons").putObject(daemon.name()));
        }
      }
      recordRpc(active, conf);

      sandbox.all(Role.JOURNAL_NODE).get(2).kill();
      Wait.until(
          "the NameNode to give up a JournalNode",
          () -> {
            files.setTimes(new org.apache.hadoop.fs.Path("/1"), System.currentTimeMillis(), -1);
            return active.jmx(NAME_NODE + "NameNodeInfo").contains("re-sync");
          });
      recording.set(
          "journalStatusWithoutTheThirdNode",
          JSON.readTree(active.jmx(NAME_NODE + "NameNodeInfo")).at("/beans/0/NameJournalStatus"));
    }
  }

  private void recordWeb(Daemon daemon, ObjectNode replies) throws IOException {
    replies.put("web", daemon.setting(WEB_AND_RPC_KEYS.get(daemon.role()).get(0)));
    replies.put("rpc", daemon.setting(WEB_AND_RPC_KEYS.get(daemon.role()).get(1)));
    // A standby ResourceManager of 2.7 redirects /jmx to the active one.
    if (!daemon.name().equals("resourcemanager-2")
        || !daemon.distribution().version().startsWith("2.7.")) {
      recordBeans(daemon, replies.putObject("beans"));
    }
    if (daemon.role() == Role.RESOURCE_MANAGER) {
      replies.set("/ws/v1/cluster/info", JSON.readTree(daemon.get("/ws/v1/cluster/info")));
    }
    if (daemon.role() != Role.JOURNAL_NODE) {
      ObjectNode own = replies.putObject("settings");
      for (JsonNode property : JSON.readTree(daemon.get("/conf?format=json")).path("properties")) {
        String key = property.path("key").asText();
        if (!property.path("resource").asText().endsWith("-default.xml")
            && !property.path("value").equals(recording.path("site").path(key))) {
          own.set(key, property.path("value"));
        }
      }
    }
  }

  private static void recordBeans(Daemon daemon, ObjectNode beans) throws IOException {
    for (Map.Entry<String, String> wanted : BEANS.entrySet()) {
      for (JsonNode bean : JSON.readTree(daemon.jmx(wanted.getKey())).path("beans")) {
        String name = bean.path("name").asText();
        ((ObjectNode) bean).properties().removeIf(it -> !it.getKey().matches(wanted.getValue()));
        beans.set(name, bean);
      }
    }
    ObjectNode jvm = beans.withObjectProperty("java.lang:type=Runtime");
    jvm.put(
        "ClassPath",
        jvm.path("ClassPath")
            .asText()
            .replaceFirst("(.*:)?([^:]*/hadoop-common-[\\d.]+jar).*", "$2"));
    ((ArrayNode) jvm.path("SystemProperties"))
        .removeIf(it -> !it.path("key").asText().equals("user.name"));
  }

  private void recordRpc(Daemon nameNode, Configuration conf) throws IOException, ServiceException {
    InetSocketAddress address =
        NetUtils.createSocketAddr(nameNode.setting("dfs.namenode.rpc-address"));
    RPC.setProtocolEngine(conf, ClientNamenodeProtocolPB.class, ProtobufRpcEngine2.class);
    var report =
        RPC.getProxy(ClientNamenodeProtocolPB.class, 1, address, conf)
            .getDatanodeReport(
                null,
                GetDatanodeReportRequestProto.newBuilder()
                    .setType(DatanodeReportTypeProto.ALL)
                    .build());
    recording.putObject("calls").put("getDatanodeReport", report.toString());
  }

  /** Without this machine's paths and name. Each port is marked, as in {@code <20001>}. */
  private String text() throws IOException {
    String text =
        JSON.writerWithDefaultPrettyPrinter()
            .writeValueAsString(recording)
            .replace(sandbox.directory().toString(), "/sandbox")
            .replace(DistributionCache.ofUser().get("3.3.6").home().getParent().toString(), "/opt")
            .replace(OwnJars.plugin().getParent().toString(), "/opt/crossfade/lib")
            .replace(System.getProperty("java.home"), "/opt/java");
    Pattern port =
        Pattern.compile("(localhost:|127\\.0\\.0\\.1:|[pP]ort: |\\.port[\\w.]*\" : \")([1-9]\\d+)");
    return port.matcher(text).replaceAll("$1<$2>") + "\n";
  }
}
