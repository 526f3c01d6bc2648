package dev.crossfade.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.crossfade.cluster.conf.SiteXml;
import dev.crossfade.selector.state.ClientTimeouts;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.protocol.proto.ClientNamenodeProtocolProtos.ClientNamenodeProtocol;
import org.apache.hadoop.hdfs.protocol.proto.ClientNamenodeProtocolProtos.GetDatanodeReportResponseProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.DatanodeIDProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.DatanodeInfoProto;
import org.apache.hadoop.hdfs.protocolPB.ClientNamenodeProtocolPB;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.thirdparty.protobuf.Message;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;
import org.apache.hadoop.thirdparty.protobuf.TextFormat;

/**
 * Serves, on loopback, what the daemons of a real HA cluster once replied. A test may change a
 * reply or stop a daemon. {@code ReplyRecorder} in the roll's tests says how to record the replies
 * anew.
 *
 * <p>Daemons have the sandbox's names, and {@code namenode-1} and {@code resourcemanager-1} are
 * active.
 */
public final class RecordedCluster implements Closeable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern PORT = Pattern.compile("<(\\d+)>");
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  /** By recorded port. Each has a socket here, so that no reply leads to another process. */
  private final Map<String, Integer> ports = new HashMap<>();

  private final Map<Integer, Closeable> sockets = new HashMap<>();
  private final JsonNode recording;

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  public RecordedCluster(String version) throws IOException {
    String text;
    try (InputStream in =
        RecordedCluster.class.getResourceAsStream("replies-" + version + ".json")) {
      text = new String(in.readAllBytes(), UTF_8);
    }
    for (Map.Entry<String, JsonNode> daemon : JSON.readTree(text).path("daemons").properties()) {
      listen(daemon.getKey(), daemon.getValue());
    }
    for (Matcher port = PORT.matcher(text); port.find(); ) {
      if (!ports.containsKey(port.group())) {
        ports.put(port.group(), refuseAt(0));
      }
    }
    recording = JSON.readTree(PORT.matcher(text).replaceAll(port -> "" + ports.get(port.group())));
  }

  /** The settings of a client. */
  public Configuration conf() {
    Configuration conf = new Configuration(false);
    site().forEach(conf::set);
    return ClientTimeouts.shorten(conf);
  }

  public Path writeSiteFiles(Path directory) throws IOException {
    for (String file : List.of("core", "hdfs", "yarn", "mapred")) {
      Files.writeString(
          directory.resolve(file + "-site.xml"),
          "<configuration>" + SiteXml.of(site()) + "</configuration>");
    }
    return directory;
  }

  public String webAddress(String daemon) {
    return repliesOf(daemon).path("web").asText();
  }

  public String rpcAddress(String daemon) {
    return repliesOf(daemon).path("rpc").asText();
  }

  public DatanodeIDProto dataNodeId(String daemon) throws IOException {
    return TextFormat.parse(
            recording.at("/calls/getDatanodeReport").asText(), GetDatanodeReportResponseProto.class)
        .getDiList()
        .stream()
        .map(DatanodeInfoProto::getId)
        .filter(id -> id.getIpcPort() == portOf(rpcAddress(daemon)))
        .findAny()
        .orElseThrow();
  }

  /** By name. This and the next results are the daemon's own, so a change shows in its replies. */
  public ObjectNode beans(String daemon) {
    return repliesOf(daemon).withObjectProperty("beans");
  }

  /** The bean whose name ends so. */
  public ObjectNode bean(String daemon, String name) {
    return beans(daemon).properties().stream()
        .filter(bean -> bean.getKey().endsWith("=" + name))
        .map(bean -> (ObjectNode) bean.getValue())
        .findAny()
        .orElseThrow();
  }

  public ObjectNode settings(String daemon) {
    return repliesOf(daemon).withObjectProperty("settings");
  }

  /** A page other than {@code /jmx} and {@code /conf}, which is the same for any query. */
  public ObjectNode page(String daemon, String path) {
    return repliesOf(daemon).withObjectProperty(path);
  }

  /** Replaces a pattern in an attribute that holds JSON as text. */
  public void replace(
      String daemon, String bean, String attribute, String pattern, String replacement) {
    String before = bean(daemon, bean).path(attribute).asText();
    String after = before.replaceAll(pattern, replacement);
    if (after.equals(before)) {
      throw new IllegalArgumentException(pattern + " changes nothing in " + before);
    }
    bean(daemon, bean).put(attribute, after);
  }

  /** Adds a web server with the present replies of {@code nodemanager-1}, and lists it. */
  public void addNodeManager(String daemon) throws IOException {
    HttpServer web = serve(daemon);
    sockets.put(web.getAddress().getPort(), () -> web.stop(0));
    String address = "localhost:" + web.getAddress().getPort();
    ((ObjectNode) recording.path("daemons"))
        .set(daemon, repliesOf("nodemanager-1").deepCopy().put("web", address));
    ObjectNode list = bean("resourcemanager-1", "RMNMInfo");
    ArrayNode nodes = (ArrayNode) JSON.readTree(list.path("LiveNodeManagers").asText());
    nodes.add(((ObjectNode) nodes.get(0)).deepCopy().put("NodeHTTPAddress", address));
    list.put("LiveNodeManagers", nodes.toString());
  }

  /** Has the active NameNode report what it did after it had given up {@code journalnode-3}. */
  public void giveUpThirdJournalNode() {
    bean("namenode-1", "NameNodeInfo")
        .set("NameJournalStatus", recording.path("journalStatusWithoutTheThirdNode"));
  }

  /** Its web server answers with HTTP 403 from now on. */
  public void forbid(String daemon) {
    repliesOf(daemon).put("status", 403);
  }

  /** Its ports refuse from now on. The other daemons' replies stay the same. */
  public void stop(String daemon) throws IOException {
    for (int port : List.of(portOf(webAddress(daemon)), portOf(rpcAddress(daemon)))) {
      sockets.get(port).close();
      refuseAt(port);
    }
  }

  private void listen(String daemon, JsonNode recorded) throws IOException {
    HttpServer web = serve(daemon);
    keep(recorded.path("web"), web.getAddress().getPort(), () -> web.stop(0));
    if (daemon.equals("namenode-1")) {
      RPC.Server rpc = startRpcServer();
      keep(recorded.path("rpc"), rpc.getPort(), rpc::stop);
    } else {
      ServerSocket rpc = new ServerSocket(0, 0, LOOPBACK);
      keep(recorded.path("rpc"), rpc.getLocalPort(), rpc);
    }
  }

  private HttpServer serve(String daemon) throws IOException {
    HttpServer web = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    web.createContext("/", exchange -> answer(daemon, exchange));
    web.start();
    return web;
  }

  private void keep(JsonNode recordedAddress, int port, Closeable socket) {
    ports.put(recordedAddress.asText().replaceFirst(".*:", ""), port);
    sockets.put(port, socket);
  }

  /** Bound, so that nothing else can take it, and not listening. */
  private int refuseAt(int port) throws IOException {
    Socket socket = new Socket();
    socket.setReuseAddress(port != 0);
    socket.bind(new InetSocketAddress(LOOPBACK, port));
    sockets.put(socket.getLocalPort(), socket);
    return socket.getLocalPort();
  }

  private void answer(String daemon, HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode page = pageOf(daemon, exchange.getRequestURI());
      byte[] body = JSON.writeValueAsBytes(page);
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(
          page.isMissingNode() ? 404 : repliesOf(daemon).path("status").asInt(200), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private JsonNode pageOf(String daemon, URI request) throws IOException {
    ObjectNode page = JSON.createObjectNode();
    if (request.getPath().equals("/jmx")) {
      addBeans(
          daemon, request.getQuery().replaceAll("^(qry|get)=|::.*", ""), page.putArray("beans"));
    } else if (request.getPath().equals("/conf")) {
      Map<String, String> all = site();
      settings(daemon)
          .properties()
          .forEach(own -> all.put(own.getKey(), own.getValue().textValue()));
      if (request.getQuery().startsWith("name=")) {
        String value = all.get(request.getQuery().replaceFirst("name=", ""));
        page.putObject("property").put("value", value);
        return value == null ? MissingNode.getInstance() : page;
      }
      ArrayNode properties = page.putArray("properties");
      all.forEach(
          (key, value) ->
              properties
                  .addObject()
                  .put("key", key)
                  .put("value", value)
                  .put("resource", "core-site.xml"));
    } else {
      return repliesOf(daemon).path(request.getPath());
    }
    return page;
  }

  private void addBeans(String daemon, String query, ArrayNode found) throws IOException {
    try {
      for (Map.Entry<String, JsonNode> bean : beans(daemon).properties()) {
        if (new ObjectName(query).apply(new ObjectName(bean.getKey()))) {
          found.add(bean.getValue());
        }
      }
    } catch (MalformedObjectNameException e) {
      throw new IOException(e);
    }
  }

  private RPC.Server startRpcServer() throws IOException {
    Configuration conf = new Configuration(false);
    RPC.setProtocolEngine(conf, ClientNamenodeProtocolPB.class, ProtobufRpcEngine2.class);
    RPC.Server server =
        new RPC.Builder(conf)
            .setProtocol(ClientNamenodeProtocolPB.class)
            .setInstance(
                ClientNamenodeProtocol.newReflectiveBlockingService(
                    replaying(ClientNamenodeProtocolPB.class)))
            .setBindAddress(LOOPBACK.getHostAddress())
            .build();
    server.start();
    return server;
  }

  private <P> P replaying(Class<P> protocol) {
    return protocol.cast(
        Proxy.newProxyInstance(
            protocol.getClassLoader(),
            new Class<?>[] {protocol},
            (self, method, arguments) -> reply(method)));
  }

  private Message reply(Method method) throws IOException, ServiceException {
    String call = method.getName();
    if (!recording.path("calls").has(call)) {
      throw new ServiceException(new IOException(call + " was not recorded"));
    }
    return TextFormat.parse(
        recording.path("calls").path(call).asText(),
        method.getReturnType().asSubclass(Message.class));
  }

  private Map<String, String> site() {
    Map<String, String> site = new TreeMap<>();
    recording
        .path("site")
        .properties()
        .forEach(it -> site.put(it.getKey(), it.getValue().asText()));
    return site;
  }

  private ObjectNode repliesOf(String daemon) {
    return (ObjectNode) recording.path("daemons").required(daemon);
  }

  private static int portOf(String address) {
    return Integer.parseInt(address.replaceFirst(".*:", ""));
  }

  @Override
  public void close() throws IOException {
    for (Closeable socket : sockets.values()) {
      socket.close();
    }
  }
}
