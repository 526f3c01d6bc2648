package dev.crossfade.selector.policy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/**
 * What is known about an application when its runtime is decided. A missing fact matches no rule.
 */
public final class ApplicationFacts {
  final String user;
  Supplier<? extends Collection<String>> groups = Collections::emptyList;
  String queue = "";
  String name = "";
  String type = "";
  Collection<String> tags = Collections.emptyList();
  Optional<Integer> clientLine = Optional.empty();
  Optional<String> request = Optional.empty();
  Optional<HadoopVersion> ownHadoop = Optional.empty();
  Optional<String> hadoop2Client = Optional.empty();
  Optional<Boolean> wantsOldLibraries = Optional.empty();
  Optional<String> parent = Optional.empty();
  Optional<Decision> parentDecision = Optional.empty();
  private Optional<Long> job = Optional.empty();

  public ApplicationFacts(String user) {
    this.user = user;
  }

  /** The {@linkplain RecurringJob key} of the job of which this is a run. */
  long job() {
    if (!job.isPresent()) {
      job = Optional.of(RecurringJob.keyOf(user, name));
    }
    return job.get();
  }

  /** For a record, which may have shortened the name. Give it after the name. */
  public ApplicationFacts job(long key) {
    job = Optional.of(key);
    return this;
  }

  /** The look-up may be slow, so it is made only if a rule asks for a group. */
  public ApplicationFacts groups(Supplier<? extends Collection<String>> lookUp) {
    groups = lookUp;
    return this;
  }

  /** Takes the user's groups from Hadoop's group mapping on this host. */
  public ApplicationFacts groupsFromHadoop() {
    return groups(() -> Arrays.asList(UserGroupInformation.createRemoteUser(user).getGroupNames()));
  }

  public ApplicationFacts queue(String value) {
    queue = value;
    return this;
  }

  public ApplicationFacts name(String value) {
    name = value;
    job = Optional.empty();
    return this;
  }

  public ApplicationFacts type(String value) {
    type = value;
    return this;
  }

  public ApplicationFacts tags(Collection<String> values) {
    tags = values;
    return this;
  }

  /** Takes the queue, name, type and tags from the ResourceManager's report. */
  public ApplicationFacts describedBy(ApplicationReport report) {
    return queue(Objects.toString(report.getQueue(), ""))
        .name(Objects.toString(report.getName(), ""))
        .type(Objects.toString(report.getApplicationType(), ""))
        .tags(report.getApplicationTags());
  }

  /** The major Hadoop version of the client that submitted the application. */
  public ApplicationFacts clientLine(int line) {
    clientLine = Optional.of(line);
    return this;
  }

  /** The runtime that the application asks for. */
  public ApplicationFacts request(String runtime) {
    request = Optional.of(runtime);
    return this;
  }

  /** The Hadoop 2 client whose job this is, or stems from. It has no part in choosing a runtime. */
  public ApplicationFacts hadoop2Client(String client) {
    if (!client.equals(Names.HADOOP_2_CLIENT) && !client.equals(Names.HADOOP_2_10_CLIENT)) {
      throw new CrossfadeException(
          String.format(
              "%s or %s: %s is neither %s nor %s",
              Names.JOB_CLIENT,
              Names.CLIENT_VARIABLE,
              Printable.quote(client),
              Names.HADOOP_2_CLIENT,
              Names.HADOOP_2_10_CLIENT));
    }
    hadoop2Client = Optional.of(client);
    return this;
  }

  /** Whether the application asks for Hadoop 2's libraries or declines them, as it has typed it. */
  public ApplicationFacts oldLibraries(String flag) {
    try {
      wantsOldLibraries = Optional.of(Settings.parseFlag(flag));
    } catch (CrossfadeException e) {
      throw e.at(Names.JOB_OLD_LIBRARIES + " or " + Names.OLD_LIBRARIES_VARIABLE);
    }
    return this;
  }

  /** The application from whose container it was submitted, and what that one is pinned to. */
  public ApplicationFacts parent(String application, Decision pinned) {
    parent = Optional.of(application);
    parentDecision = Optional.of(pinned);
    return this;
  }

  /** The Hadoop that the application ships and loads in place of the node's. */
  public ApplicationFacts ownHadoop(HadoopVersion version) {
    ownHadoop = Optional.of(version);
    return this;
  }
}
