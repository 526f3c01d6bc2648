package dev.crossfade.selector.policy;

import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** What is known about an application when its runtime is decided. */
public final class ApplicationFacts {
  final String user;
  final Supplier<? extends Collection<String>> groups;
  final String queue;
  final String name;
  final String type;
  final Collection<String> tags;
  final Optional<Integer> clientLine;
  final Optional<String> request;
  final Optional<HadoopVersion> ownHadoop;

  private ApplicationFacts(Builder builder) {
    user = builder.user;
    groups = builder.groups;
    queue = builder.queue;
    name = builder.name;
    type = builder.type;
    tags = new ArrayList<>(builder.tags);
    clientLine = builder.clientLine;
    request = builder.request;
    ownHadoop = builder.ownHadoop;
  }

  public static Builder ofUser(String user) {
    return new Builder(user);
  }

  /** Collects the facts. Each one that is left out matches no rule. */
  public static final class Builder {
    private final String user;
    private Supplier<? extends Collection<String>> groups = Collections::emptyList;
    private String queue = "";
    private String name = "";
    private String type = "";
    private Collection<String> tags = Collections.emptyList();
    private Optional<Integer> clientLine = Optional.empty();
    private Optional<String> request = Optional.empty();
    private Optional<HadoopVersion> ownHadoop = Optional.empty();

    private Builder(String user) {
      this.user = user;
    }

    /** The look-up may be slow, so it is made only if a rule asks for a group. */
    public Builder groups(Supplier<? extends Collection<String>> lookUp) {
      groups = lookUp;
      return this;
    }

    /** Takes the user's groups from Hadoop's group mapping on this host. */
    public Builder groupsFromHadoop() {
      return groups(
          () -> Arrays.asList(UserGroupInformation.createRemoteUser(user).getGroupNames()));
    }

    public Builder queue(String value) {
      queue = value;
      return this;
    }

    public Builder name(String value) {
      name = value;
      return this;
    }

    public Builder type(String value) {
      type = value;
      return this;
    }

    public Builder tags(Collection<String> values) {
      tags = values;
      return this;
    }

    /** Takes the queue, name, type and tags from the ResourceManager's report. */
    public Builder describedBy(ApplicationReport report) {
      return queue(Objects.toString(report.getQueue(), ""))
          .name(Objects.toString(report.getName(), ""))
          .type(Objects.toString(report.getApplicationType(), ""))
          .tags(report.getApplicationTags());
    }

    /** The major Hadoop version of the client that submitted the application. */
    public Builder clientLine(int line) {
      clientLine = Optional.of(line);
      return this;
    }

    /** The runtime that the application asks for. */
    public Builder request(String runtime) {
      request = Optional.of(runtime);
      return this;
    }

    /** The Hadoop that the application ships and loads in place of the node's. */
    public Builder ownHadoop(HadoopVersion version) {
      ownHadoop = Optional.of(version);
      return this;
    }

    public ApplicationFacts build() {
      return new ApplicationFacts(this);
    }
  }
}
