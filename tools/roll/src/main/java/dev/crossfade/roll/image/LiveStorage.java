package dev.crossfade.roll.image;

import dev.crossfade.cluster.topology.SharedEdits;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.CheckpointSignatureProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.NamespaceInfoProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.StorageInfoProto;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * What a running NameNode would start from if it stopped now: its own latest image, and all edits
 * since. They are fetched as a checkpointer does it, from files that no longer change.
 */
final class LiveStorage implements ImageSource {

  private final LiveNameNode nameNode;
  private final LiveNameNode active;
  private final Configuration conf;
  private final Web web;
  private final String name;

  LiveStorage(
      LiveNameNode nameNode, LiveNameNode active, Configuration conf, Web web, String name) {
    this.nameNode = nameNode;
    this.active = active;
    this.conf = conf;
    this.web = web;
    this.name = name;
  }

  @Override
  public Configuration settings() throws IOException {
    return nameNode.siteSettings();
  }

  @Override
  public Optional<Boolean> hasAgent() throws IOException {
    return Optional.of(nameNode.hasAgent());
  }

  @Override
  public StorageCopy copy(WorkDirectory work, Path into) throws IOException {
    Download download = new Download(work, into);
    StorageFile image = image(download);
    CheckpointSignatureProto rolled = rollEditLog();
    Files.write(into.resolve(StorageCopy.VERSION), versionFile(rolled));

    // A NameNode copies its nameservice's value to the plain key. A client's files may have none.
    Optional<JournalNodes> journals =
        SharedEdits.parse(active.siteSettings().get(SharedEdits.KEY, ""))
            .map(edits -> new JournalNodes(conf, web, edits));
    List<StorageFile> segments = new ArrayList<>();
    for (long next = image.lastTxId + 1; next < rolled.getCurSegmentTxId(); ) {
      StorageFile segment =
          journals.isPresent()
              ? journals.get().segmentWith(next, download)
              : segmentOfActive(next, download);
      segments.add(segment);
      next = segment.lastTxId + 1;
    }
    return new StorageCopy(into, image, segments);
  }

  private List<String> versionFile(CheckpointSignatureProto ofActive) throws IOException {
    if (nameNode.equals(active)) {
      return versionFile(ofActive.getBlockPoolId(), ofActive.getStorageInfo());
    }
    NamespaceInfoProto own = nameNode.rpc().namespaceInfo();
    return versionFile(own.getBlockPoolID(), own.getStorageInfo());
  }

  private static List<String> versionFile(String blockPoolId, StorageInfoProto storage) {
    return Arrays.asList(
        "storageType=NAME_NODE",
        "blockpoolID=" + blockPoolId,
        "layoutVersion=" + storage.getLayoutVersion(),
        "namespaceID=" + storage.getNamespceID(),
        "clusterID=" + storage.getClusterID(),
        "cTime=" + storage.getCTime());
  }

  private StorageFile image(Download download) throws IOException {
    long txId = nameNode.rpc().latestImageTxId();
    try {
      return download.image(nameNode.web(), txId);
    } catch (IOException e) {
      if (UserGroupInformation.isSecurityEnabled() && String.valueOf(e).endsWith("HTTP 403")) {
        throw new CrossfadeException(
            "it gives its image only to the users in dfs.cluster.administrators. Run the check as"
                + " one of them, or on its host with --storage",
            e);
      }
      throw e;
    }
  }

  /** Only a finalized segment is served. A standby asks for the same every two minutes. */
  private CheckpointSignatureProto rollEditLog() throws IOException {
    try {
      return active.rpc().rollEditLog();
    } catch (RemoteException e) {
      if (e.getClassName().endsWith(".SafeModeException")) {
        throw new CrossfadeException(
            active
                + " is in safe mode, and cannot hand out its latest edits. Leave safe mode, or run"
                + " the check on its host with --storage",
            e);
      }
      throw e;
    }
  }

  private StorageFile segmentOfActive(long txId, Download download) throws IOException {
    StorageFile segment = StorageFile.segmentWith(txId, active.rpc().editLogManifest(txId));
    return download.segment(
        active.web(),
        "/imagetransfer?getedit=1&startTxId=" + segment.firstTxId + "&endTxId=" + segment.lastTxId,
        txId);
  }

  @Override
  public String toString() {
    return name;
  }
}
