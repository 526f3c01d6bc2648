package dev.crossfade.jobs.status;

import dev.crossfade.cluster.conf.Login;
import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.jobs.history.JobRecords;
import dev.crossfade.jobs.history.Teams;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads a cluster's status as the current user. It changes nothing. */
public final class StatusReader {
  /** Many times as long as a record takes, also when its recorder dies. */
  private static final Duration RECORDING_DELAY = Duration.ofMinutes(5);

  private final Configuration conf;
  private final Map<Part, String> unknown = new EnumMap<>(Part.class);

  private StatusReader(Configuration conf) {
    this.conf = conf;
  }

  /**
   * Returns what can be read, and names the rest as unknown.
   *
   * @param since the start of the period whose runs count
   * @param history the first day to sum, if that is not {@code since}
   */
  public static ClusterStatus read(
      Configuration conf, Instant since, Optional<Instant> history, Optional<Teams> teams) {
    try (Web web = new Web(conf)) {
      return new StatusReader(conf).read(web, since, history, teams);
    }
  }

  private ClusterStatus read(
      Web web, Instant since, Optional<Instant> history, Optional<Teams> teams) {
    Instant now = Instant.now();
    LiveCluster whole = attempt(Part.HDFS, () -> LiveCluster.find(conf, web));
    DaemonSurvey survey = new DaemonSurvey(whole == null ? LiveCluster.findYarn(conf, web) : whole);
    survey.unknown.forEach(unknown::putIfAbsent);
    Concerns concerns = new Concerns(survey);
    concerns.checkDaemons();
    concerns.checkNodes();
    concerns.checkRecorders();
    boolean lacksPlugin =
        survey.nodes.withPlugin().isEmpty() && !survey.nodes.withoutPlugin().isEmpty();
    PolicyStatus policy =
        lacksPlugin
            ? null
            : attempt(Part.POLICY, () -> PolicyStatus.read(state(), survey.nodes, conf));
    if (policy != null) {
      concerns.checkPolicy(policy);
    }
    Progress progress =
        attempt(Part.RECORDS, () -> new Progress(new JobRecords(state()), since, history, teams));
    if (progress != null) {
      Long unrecorded =
          lacksPlugin
              ? null
              : attempt(Part.YARN, () -> countUnrecorded(survey.cluster, progress, now));
      concerns.checkProgress(progress, unrecorded == null ? 0 : unrecorded);
    }
    return new ClusterStatus(now.toEpochMilli(), survey, policy, progress, concerns.all(), unknown);
  }

  private StateDirectory state() throws IOException {
    Login.require();
    return new StateDirectory(conf);
  }

  /** Tells an idle cluster from one whose recorders fail, whatever they say of themselves. */
  private static long countUnrecorded(LiveCluster cluster, Progress progress, Instant now)
      throws IOException {
    long from = progress.newestRecord == null ? progress.since : progress.newestRecord + 1;
    long to = now.minus(RECORDING_DELAY).toEpochMilli();
    if (from > to || cluster.active(Role.RESOURCE_MANAGER).isEmpty()) {
      return 0;
    }
    return cluster
        .active(Role.RESOURCE_MANAGER)
        .get(0)
        .endpoint()
        .asResourceManager()
        .finishedApplications(Math.max(0, from), to)
        .size();
  }

  private <T> @Nullable T attempt(Part part, Source<T> source) {
    try {
      return source.read();
    } catch (CrossfadeException e) {
      unknown.put(part, Printable.line(String.valueOf(e.getMessage())));
    } catch (IOException | IllegalArgumentException e) {
      // Hadoop's clients throw the second for an unknown host.
      unknown.put(part, Printable.line(Printable.withoutTrace(e)));
    }
    return null;
  }

  private interface Source<T> {
    T read() throws IOException;
  }
}
