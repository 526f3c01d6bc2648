package dev.crossfade.checks.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.message.ShellWord;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.Rule;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.util.Collections;
import java.util.Set;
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
    if (conf.getTrimmed(Names.RUNTIMES, "").isEmpty()) {
      return;
    }
    Set<String> runtimes = Runtimes.namesIn(new Settings(conf));
    PublishedPolicy published = new PolicyStore(state, runtimes).refresh(PublishedPolicy.NONE);
    for (String refusal : published.refusals()) {
      findings.add(
          Finding.of(
              FindingType.POLICY,
              "Nodes refuse a published policy, and use an older one. " + refusal,
              "Publish a good one with: crossfade policy set"));
    }
    for (Rule rule : published.policy().map(Policy::rules).orElse(Collections.emptyList())) {
      if (!runtimes.contains(rule.runtime())) {
        findings.add(
            Finding.of(
                FindingType.POLICY,
                "Nodes skip a rule of the policy, as they lack its runtime: " + rule,
                "Install that runtime, or run: crossfade policy set --remove-rule "
                    + ShellWord.of(rule.toString())));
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
    return processUserOf(node);
  }

  static String processUserOf(LiveDaemon daemon) throws IOException {
    for (JsonNode property : daemon.endpoint().jvm("SystemProperties")) {
      if (property.path("key").asText().equals("user.name")) {
        return property.path("value").asText();
      }
    }
    throw new IOException(daemon + " does not tell its user");
  }
}
