package dev.crossfade.roll.image;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.rpc.NameNodeRpc;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.jspecify.annotations.Nullable;

/** A NameNode that the site files name. Its methods ask it afresh. */
final class LiveNameNode {

  final String nameService;
  private final String id;
  private final Configuration conf;
  private final Addresses addresses;
  private final Web web;
  private @Nullable Endpoint endpoint;

  private LiveNameNode(String nameService, String id, Configuration conf, Web web) {
    this.nameService = nameService;
    this.id = id;
    this.conf = conf;
    this.addresses = new Addresses(conf);
    this.web = web;
  }

  static List<LiveNameNode> allIn(Configuration conf, Web web) {
    List<LiveNameNode> all = new ArrayList<>();
    new Addresses(conf)
        .nameNodes()
        .forEach(
            (service, ids) -> ids.forEach(id -> all.add(new LiveNameNode(service, id, conf, web))));
    if (all.isEmpty()) {
      throw new CrossfadeException("the site files name no NameNode");
    }
    return all;
  }

  /** By its id, its host, or its host and RPC port. */
  boolean isNamed(String name) {
    return name.equals(id)
        || name.equalsIgnoreCase(address().getHostString())
        || name.equalsIgnoreCase(hostAndPort());
  }

  InetSocketAddress address() {
    return NetUtils.createSocketAddr(addresses.nameNodeRpc(nameService, id));
  }

  NameNodeRpc rpc() {
    return new NameNodeRpc(conf, addresses.nameNodeRpc(nameService, id));
  }

  /** Its own value of a key that may have a value for each nameservice or NameNode. */
  String setting(String key) {
    return addresses.nameNodeSetting(key, nameService, id);
  }

  Endpoint web() throws IOException {
    IOException failure = null;
    for (String address : addresses.nameNodeWeb(nameService, id)) {
      try {
        if (endpoint == null) {
          Endpoint candidate = web.endpoint(Role.NAME_NODE, address);
          candidate.asNameNode().state();
          endpoint = candidate;
        }
        return endpoint;
      } catch (IOException e) {
        failure = e;
      }
    }
    throw new IOException("the web server of " + this + " does not answer: " + failure, failure);
  }

  boolean isActive() throws IOException {
    return web().asNameNode().isActive();
  }

  HadoopVersion version() throws IOException {
    return HadoopVersion.of(web().version(Role.NAME_NODE));
  }

  boolean hasAgent() throws IOException {
    return web().hasAgent();
  }

  /** What it runs with, but for its own release's defaults. */
  Configuration siteSettings() throws IOException {
    EffectiveSettings effective = web().settings();
    Configuration site = new Configuration(false);
    effective.all().keySet().stream()
        .filter(effective::isSet)
        .forEach(key -> site.set(key, effective.text(key)));
    return site;
  }

  private String hostAndPort() {
    return address().getHostString() + ":" + address().getPort();
  }

  @Override
  public String toString() {
    return "NameNode " + hostAndPort();
  }
}
