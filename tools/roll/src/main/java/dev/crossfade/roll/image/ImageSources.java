package dev.crossfade.roll.image;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.live.OwnNameServices;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.util.StringUtils;

/** Finds where to get the image of each NameNode of a cluster. */
final class ImageSources {
  private final Configuration conf;
  private final Web web;
  private final List<LiveNameNode> all;

  ImageSources(Configuration conf, Web web) {
    this.conf = conf;
    this.web = web;
    this.all = LiveNameNode.allIn(NameService.owning(NameService.listedIn(conf), conf), web);
  }

  /** With no name, this cluster's own. An address may also be that of another nameservice's. */
  List<LiveNameNode> named(List<String> names) {
    boolean areAddresses = !names.isEmpty() && names.stream().allMatch(name -> name.contains(":"));
    List<LiveNameNode> known = new ArrayList<>(all);
    if (!areAddresses) {
      List<String> own = OwnNameServices.find(conf, web, silent -> true);
      known.removeIf(nameNode -> !own.contains(nameNode.nameService));
    }
    for (String name : names) {
      if (known.stream().noneMatch(nameNode -> nameNode.isNamed(name))) {
        throw new CrossfadeException(
            "the site files name no NameNode " + Printable.quote(name) + ", only " + known);
      }
    }
    return known.stream()
        .filter(nameNode -> names.isEmpty() || names.stream().anyMatch(nameNode::isNamed))
        .collect(toList());
  }

  /** Whether it is known to run this release line. */
  static boolean runs(LiveNameNode nameNode, HadoopVersion version) {
    try {
      return nameNode.version().sameMinorAs(version);
    } catch (IOException | CrossfadeException e) {
      return false;
    }
  }

  ImageSource of(LiveNameNode nameNode, HadoopVersion from) throws IOException {
    try {
      nameNode.rpc().latestImageTxId();
    } catch (ConnectException e) {
      return ofStopped(nameNode);
    }
    if (!nameNode.version().sameMinorAs(from)) {
      throw new CrossfadeException(
          "it runs Hadoop " + nameNode.version() + ", but --from names " + from);
    }
    return new LiveStorage(nameNode, activeOf(nameNode), conf, web, nameNode.toString());
  }

  private ImageSource ofStopped(LiveNameNode nameNode) throws IOException {
    if (nameServiceOf(nameNode).size() > 1) {
      LiveNameNode active = activeOf(nameNode);
      return new LiveStorage(
          active, active, conf, web, active + " (for " + nameNode + ", which is down)");
    }
    List<Path> storage = localStorageOf(nameNode);
    if (storage.isEmpty()) {
      throw new CrossfadeException(
          "it is down, and its storage is not on this host. Run the check there, with --storage");
    }
    return new DiskStorage(storage, conf);
  }

  private List<Path> localStorageOf(LiveNameNode nameNode) {
    List<Path> found = new ArrayList<>();
    if (NetUtils.isLocalAddress(nameNode.address().getAddress())) {
      String names = nameNode.setting("dfs.namenode.name.dir");
      String all =
          (names.isEmpty() ? conf.get("hadoop.tmp.dir") + "/dfs/name" : names)
              + ","
              + nameNode.setting("dfs.namenode.edits.dir");
      for (String uri : StringUtils.getTrimmedStringCollection(all)) {
        found.add(Paths.get(new org.apache.hadoop.fs.Path(uri).toUri().getPath()));
      }
      found.removeIf(directory -> !Files.isDirectory(directory));
    }
    return found;
  }

  private LiveNameNode activeOf(LiveNameNode member) {
    List<String> reasons = new ArrayList<>();
    for (LiveNameNode nameNode : nameServiceOf(member)) {
      try {
        if (nameNode.isActive()) {
          return nameNode;
        }
        reasons.add(nameNode + " is not");
      } catch (IOException e) {
        reasons.add(String.valueOf(e.getMessage()));
      }
    }
    throw new CrossfadeException(
        "the latest edits need an active NameNode, but " + String.join(", and ", reasons));
  }

  private List<LiveNameNode> nameServiceOf(LiveNameNode member) {
    return all.stream()
        .filter(other -> other.nameService.equals(member.nameService))
        .collect(toList());
  }
}
