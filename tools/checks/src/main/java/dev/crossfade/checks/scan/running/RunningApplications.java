package dev.crossfade.checks.scan.running;

import dev.crossfade.checks.scan.ClassOrder;
import dev.crossfade.checks.scan.Job;
import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.conf.Login;
import dev.crossfade.cluster.live.ParallelCalls;
import dev.crossfade.cluster.rpc.ResourceManagerRpc;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * The applications that have not ended, as jobs whose jars are on this host until this is closed.
 * It changes nothing on the cluster.
 */
public final class RunningApplications implements Closeable {
  private final Configuration conf;
  private final PinStore pins;
  private final StagedFiles files;

  public RunningApplications(ClientSettings settings) throws IOException {
    conf = settings.connect();
    Login.require();
    pins = new PinStore(new StateDirectory(conf));
    files = new StagedFiles(conf);
  }

  /**
   * Fetches many at a time, as an application's files vanish when it ends.
   *
   * @param users whose applications to take, or none for everybody's
   * @param ids the applications to take, or none for all
   */
  public List<Job> fetch(Collection<String> users, Collection<ApplicationId> ids)
      throws IOException {
    List<ApplicationReport> reports =
        new ArrayList<>(
            new ResourceManagerRpc(conf)
                .applications(
                    EnumSet.range(YarnApplicationState.NEW, YarnApplicationState.RUNNING)));
    reports.sort(Comparator.comparing(ApplicationReport::getApplicationId));
    Set<ApplicationId> unknown = new TreeSet<>(ids);
    reports.forEach(report -> unknown.remove(report.getApplicationId()));
    reports.removeIf(report -> !ids.isEmpty() && !ids.contains(report.getApplicationId()));
    reports.removeIf(report -> !users.isEmpty() && !users.contains(report.getUser()));
    List<Job> jobs;
    try (ParallelCalls calls = new ParallelCalls()) {
      jobs = new ArrayList<>(calls.askAll(reports, this::fetch).values());
    }
    for (ApplicationId id : unknown) {
      Job job = new Job("", ClassOrder.HADOOP_FIRST, false);
      job.application = new Job.Application(id.toString(), "", "", null);
      job.missing.add("the ResourceManager does not list it as running");
      jobs.add(job);
    }
    return jobs;
  }

  /** Why the ResourceManager may have left some out. */
  public List<String> notListed() {
    String filter = YarnConfiguration.FILTER_ENTITY_LIST_BY_USER;
    return YarnConfiguration.isAclEnabled(conf) && conf.getBoolean(filter, false)
        ? Collections.singletonList(
            "With " + filter + ", only the applications that this user may view are listed.")
        : Collections.emptyList();
  }

  private Job fetch(ApplicationReport report) {
    Optional<Decision> pinned = pinOf(report.getApplicationId());
    Job job = new Job(report.getName(), ClassOrder.HADOOP_FIRST, false);
    job.application =
        new Job.Application(
            report.getApplicationId().toString(),
            report.getUser(),
            report.getApplicationType(),
            pinned.map(Decision::runtime).orElse(null));
    job.selfContained = pinned.flatMap(Decision::ownHadoop).isPresent();
    try {
      if (!job.selfContained) {
        readStagingDirectory(report, job);
      }
    } catch (CrossfadeException e) {
      job.missing.add(String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException e) {
      // Hadoop's clients fail in many ways on a path that a job has made up.
      job.missing.add(Printable.withoutTrace(e));
    }
    job.borrows |= pinned.flatMap(Decision::oldLibraries).isPresent();
    return job;
  }

  private void readStagingDirectory(ApplicationReport report, Job job) throws IOException {
    String type = report.getApplicationType();
    if (type.equalsIgnoreCase("MAPREDUCE")) {
      new MapReduceStaging(conf, files).read(report, job);
    } else if (type.equalsIgnoreCase("SPARK")) {
      new SparkStaging(conf, files).read(report, job);
    } else {
      job.missing.add(
          "YARN does not tell where an application of type "
              + Printable.quote(type)
              + " has its jars");
    }
  }

  /** A scan also serves before Crossfade is installed, when there is no state directory. */
  private Optional<Decision> pinOf(ApplicationId id) {
    try {
      return pins.find(id).map(Pin::decision);
    } catch (IOException | CrossfadeException unknown) {
      return Optional.empty();
    }
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
