package dev.crossfade.yarn.pin;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.yarn.node.NodeSettings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanInfo;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets {@code crossfade policy} ask which policy this node would apply now. The metrics cannot
 * tell: they are as old as the last check of the state directory, and Hadoop caches them.
 */
public final class PolicyBean {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyBean.class);
  private static final String NAME = "Crossfade:name=Policy";

  /** What JMX calls. */
  @FunctionalInterface
  public interface PolicyMXBean {
    Map<String, String> getCurrent();
  }

  private final NodeSettings settings;
  private final ClusterClients clients;
  private final StateDirectoryClient directory;
  private final CurrentPolicy policy;

  public PolicyBean(
      NodeSettings settings,
      ClusterClients clients,
      StateDirectoryClient directory,
      CurrentPolicy policy) {
    this.settings = settings;
    this.clients = clients;
    this.directory = directory;
    this.policy = policy;
  }

  public void register() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(new Unlisted(this::current), new ObjectName(NAME));
    } catch (JMException e) {
      LOG.warn("'crossfade policy' cannot ask this node for its policy: {}", e.toString());
    }
  }

  public void unregister() {
    try {
      ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName(NAME));
    } catch (JMException neverStarted) {
      LOG.debug("{} was not registered", NAME, neverStarted);
    }
  }

  private Map<String, String> current() {
    Map<String, String> answer = new LinkedHashMap<>();
    answer.put("Runtimes", String.join(",", settings.runtimes.names()));
    answer.put("ObserveOnly", String.valueOf(settings.observeOnly));
    try {
      PublishedPolicy published = read();
      answer.put("StateDirectory", clients.stateDirectory().root().toString());
      answer.put("Revision", String.valueOf(published.revision()));
      answer.put("NewestRevision", String.valueOf(published.newestRevision()));
      published.policy().ifPresent(present -> answer.put("Fingerprint", present.fingerprint()));
      published.refusals().stream().findFirst().ifPresent(first -> answer.put("Refusal", first));
    } catch (CrossfadeException refusal) {
      answer.put("Failure", String.valueOf(refusal.getMessage()));
    } catch (IOException | IllegalArgumentException e) {
      answer.put("Failure", Printable.withoutTrace(e));
    }
    return answer;
  }

  /** Like a decision, it first makes sure that no job could have written the directory. */
  private PublishedPolicy read() throws IOException {
    if (settings.observeOnly) {
      directory.check();
      return policy.reread();
    }
    return directory.call(state -> policy.reread());
  }

  /** Monitoring reads every attribute that a bean lists, and must not reach the NameNode by it. */
  private static final class Unlisted extends StandardMBean {
    Unlisted(PolicyMXBean bean) {
      super(bean, PolicyMXBean.class, true);
    }

    @Override
    public MBeanInfo getMBeanInfo() {
      return new MBeanInfo(PolicyBean.class.getName(), "The policy in use", null, null, null, null);
    }
  }
}
