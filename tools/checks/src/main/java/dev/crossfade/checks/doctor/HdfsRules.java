package dev.crossfade.checks.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.message.ShellWord;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.util.function.Consumer;

/** Whether a running HDFS is fit for a rolling upgrade. */
final class HdfsRules {
  private HdfsRules() {}

  static void checkActive(
      Site site, LiveDaemon nameNode, EffectiveSettings conf, Consumer<Finding> found)
      throws IOException {
    JsonNode status = nameNode.status();
    NameService service = NameService.servedBy(conf).get(0);
    boolean federated = NameService.isFederated(conf);
    String hdfs = federated ? "The nameservice " + service.name : "HDFS";
    // A NameNode has made its own address the default.
    String option =
        federated
            ? " -fs "
                + ShellWord.of(
                    service.isPaired() ? "hdfs://" + service.name : conf.text("fs.defaultFS"))
            : "";
    if (!status.path("Safemode").asText().isEmpty()) {
      found.accept(
          Finding.of(
              FindingType.HDFS_HEALTH,
              hdfs + " is in safe mode, so no application can be pinned or write.",
              "See why with: hdfs dfsadmin" + option + " -report"));
    }
    if (status.path("NumberOfMissingBlocks").asLong() > 0) {
      found.accept(
          Finding.of(
              FindingType.HDFS_HEALTH,
              hdfs + " is missing blocks already, which would hide any that the roll loses.",
              "Restore or delete the files in: hdfs fsck" + option + " / -list-corruptfileblocks"));
    }
    if (!status.path("UpgradeFinalized").asBoolean(true)) {
      found.accept(
          Finding.of(
              FindingType.HDFS_HEALTH,
              hdfs + " has an earlier upgrade still open, which keeps old blocks on every disk.",
              "Run: hdfs dfsadmin" + option + " -finalizeUpgrade"));
    }
    if (site.older.isHadoop2()
        && nameNode.version().line() > 2
        && nameNode.endpoint().asNameNode().erasureCodedBlockGroups() > 0) {
      found.accept(
          Finding.of(
              FindingType.ERASURE_CODING,
              "Some files are erasure-coded, and jobs on Hadoop 2 cannot read those.",
              "Run their readers on Hadoop 3, or copy the files to a replicated directory."));
    }
  }

  static void checkHeadroom(
      LiveDaemon dataNode, EffectiveSettings conf, int percent, Consumer<Finding> found) {
    JsonNode status = dataNode.status();
    if (conf.text(Names.TRASH_LIMIT).isEmpty()
        && status.path("remaining").asDouble() * 100
            < status.path("capacity").asDouble() * percent) {
      found.accept(
          Finding.of(
              FindingType.DISK_HEADROOM,
              "Less than "
                  + percent
                  + "% of a DataNode's space is free, and it keeps every deleted block until the"
                  + " upgrade is finalized.",
              "Free some space, or set "
                  + Names.TRASH_LIMIT
                  + " in core-site.xml, which can give up the rollback but not the downgrade."));
    }
  }
}
