package dev.crossfade.checks.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Whether NodeManagers can keep pins in the state directory, and use its policy. It writes nothing.
 */
final class StateRules {
  private StateRules() {}

  static void check(Configuration conf, String user, Findings findings) throws IOException {
    try {
      StateDirectory state = new StateDirectory(conf);
      state.check(user);
      checkPolicy(conf, state, findings);
    } catch (CrossfadeException e) {
      findings.add(
          Finding.of(
              FindingType.STATE_FOLDER,
              "Nodes will refuse the state directory, and fail every container.",
              e.getMessage() + "."));
    }
  }

  private static void checkPolicy(Configuration conf, StateDirectory state, Findings findings)
      throws IOException {
    if (!conf.getTrimmed(Names.RUNTIMES, "").isEmpty()) {
      for (String refusal :
          new PolicyStore(state, Runtimes.namesIn(new Settings(conf)))
              .refresh(PublishedPolicy.NONE)
              .refusals()) {
        findings.add(
            Finding.of(
                FindingType.POLICY,
                "Nodes refuse a published policy, and use an older one. " + refusal,
                "Publish a good one with: crossfade policy set"));
      }
    }
  }

  static String userOf(LiveDaemon node, Configuration conf) throws IOException {
    if (UserGroupInformation.isSecurityEnabled()) {
      String principal =
          SecurityUtil.getServerPrincipal(
              conf.getTrimmed("yarn.nodemanager.principal", ""),
              node.status().path("HostName").asText());
      return UserGroupInformation.createRemoteUser(principal).getShortUserName();
    }
    for (JsonNode property : node.endpoint().jvm("SystemProperties")) {
      if (property.path("key").asText().equals("user.name")) {
        return property.path("value").asText();
      }
    }
    throw new IOException(node + " does not tell its user");
  }
}
