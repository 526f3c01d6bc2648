package dev.crossfade.roll.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.roll.run.Reasons;
import java.io.IOException;

/** What the agent in a Hadoop 3 daemon has found in that daemon's storage. */
final class DowngradeCheck {

  private final JsonNode bean;

  DowngradeCheck(Endpoint daemon) throws IOException {
    bean = daemon.storage();
  }

  /** Storage that began on Hadoop 3, or was committed, is kept for no release of Hadoop 2. */
  boolean isKeptForHadoop2() {
    return !keptFor().isEmpty();
  }

  private String keptFor() {
    return bean.path("KeptFor").asText();
  }

  /** A role that needs no agent stores the same on both lines, and so may give no report. */
  void requireDowngradable(Role role, String release) throws IOException {
    if (bean.isMissingNode()) {
      Reasons.require(
          !role.keepsFormats(),
          "it does not report whether Hadoop 2 can open its storage. Restart it on Hadoop 3 with"
              + " this release's agent");
    } else {
      Reasons.require(
          bean.path("CanGoBack").asBoolean(),
          "it cannot go back to Hadoop 2. " + bean.path("Reason").asText());
      // Both lines share a NameNode's layout, and the image check judges what it holds.
      Reasons.require(
          role == Role.NAME_NODE || !release.startsWith("2.7.") || !keptFor().equals("2.10"),
          "its storage is kept for Hadoop 2.10, and the old Hadoop is " + release);
    }
  }
}
