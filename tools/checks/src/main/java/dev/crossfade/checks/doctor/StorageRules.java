package dev.crossfade.checks.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.patch.common.storage.StorageMarker;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Whether Hadoop 2 can start on each daemon's storage, as the daemon itself has found it. */
final class StorageRules {
  private final Site site;
  private final Findings findings;
  private final Map<LiveDaemon, Finding> faults = new ConcurrentHashMap<>();
  private volatile boolean cameFromHadoop2;

  StorageRules(Site site, Findings findings) {
    this.site = site;
    this.findings = findings;
  }

  void check(LiveDaemon daemon) throws IOException {
    if (daemon.version().line() == 2) {
      cameFromHadoop2 = true;
      return;
    }
    if (!site.canDowngrade()) {
      return;
    }
    JsonNode storage = daemon.endpoint().storage();
    String keptFor = storage.path("KeptFor").asText();
    // A NodeManager keeps its store for Hadoop 2 in any cluster.
    if (!keptFor.isEmpty() && daemon.role() != Role.NODE_MANAGER) {
      cameFromHadoop2 = true;
    }
    if (storage.isMissingNode()) {
      // The lack of the whole agent is a finding of its own.
      if (daemon.endpoint().hasAgent()) {
        note(
            daemon,
            "A daemon does not say whether Hadoop 2 can start on its storage.",
            "Restart it with this release's agent, and with the patch storage-status.");
      }
    } else if (!storage.path("CanGoBack").asBoolean()) {
      note(
          daemon,
          "A daemon cannot go back to Hadoop 2. " + Printable.line(storage.path("Reason").asText()),
          "Repair that before any downgrade, or commit if you need no way back.");
    } else if (keptFor.equals(StorageMarker.V2_10)
        && site.canDowngradeTo27()
        && daemon.role() != Role.NAME_NODE) {
      note(
          daemon,
          "A daemon's storage is kept for 2.10, and the old Hadoop is 2.7.",
          "In core-site.xml, set " + Names.FORMATS + "=hadoop2.7, and restart the daemon.");
    }
  }

  private void note(LiveDaemon daemon, String problem, String fix) {
    faults.put(daemon, Finding.of(FindingType.STORAGE, problem, fix));
  }

  /** A cluster that was on Hadoop 3 before Crossfade came has no way back to lose. */
  void conclude() {
    if (cameFromHadoop2) {
      faults.forEach((daemon, finding) -> findings.add(finding, daemon));
    } else if (!faults.isEmpty()) {
      findings.skip(
          "The way back, as no daemon shows that the cluster came from Hadoop 2. If it did, set "
              + Names.FORMATS
              + " to hadoop2.7 or hadoop2.10, and restart the daemons.");
    }
  }
}
