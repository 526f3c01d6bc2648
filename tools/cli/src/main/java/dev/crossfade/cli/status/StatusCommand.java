package dev.crossfade.cli.status;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.options.PointInTime;
import dev.crossfade.cli.options.TeamsOption;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cli.print.OutputFile;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cluster.message.UsageException;
import dev.crossfade.jobs.history.Teams;
import dev.crossfade.jobs.status.ClusterStatus;
import dev.crossfade.jobs.status.StatusReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code crossfade status}. */
@Command(
    name = "status",
    sortOptions = false,
    description = {
      "Shows how far the upgrade has come: its phase, what blocks the next one, the share of jobs"
          + " and resources on Hadoop 3, and the nodes. It changes nothing.",
      "It exits with 0 if it could read HDFS, YARN, the policy and the records. Otherwise it shows"
          + " the rest, and exits with 1."
    })
public final class StatusCommand extends PrintingCommand {
  private static final Duration PERIOD = Duration.ofDays(7);
  private static final Duration CHARTED = Duration.ofDays(90);

  @Mixin private ClusterOptions options;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = PointInTime.class,
      description =
          "Counts the runs that have finished since then, such as "
              + PointInTime.EXAMPLES
              + ". The default is 7d.")
  private @Nullable Instant since;

  @Option(
      names = "--history",
      paramLabel = "TIME",
      converter = PointInTime.class,
      description =
          "The first day of the page's charts, and of the days in the JSON. The default is 90d with"
              + " --html, and otherwise that of --since.")
  private @Nullable Instant history;

  @Mixin private TeamsOption teamsOption;

  @Option(
      names = "--all-nodes",
      description = "Prints a row for each node, also if some are alike.")
  private boolean allNodes;

  @Option(names = "--json", description = "Prints the status as JSON.")
  private boolean json;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Writes the status as one self-contained page, instead of printing it.")
  private @Nullable Path html;

  @Option(
      names = "--prometheus",
      paramLabel = "FILE",
      description =
          "Writes the status in Prometheus's text format, instead of printing it. With -, it"
              + " prints that format.")
  private @Nullable Path prometheus;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description =
          "The cluster's name, in the page and the metrics. The default is its YARN cluster id, or"
              + " else its default file system.")
  private @Nullable String name;

  @Override
  public Integer call() throws IOException {
    boolean printsMetrics = prometheus != null && prometheus.toString().equals("-");
    Instant now = Instant.now();
    checkUsage(printsMetrics, now);
    OutputFile page = html == null ? null : new OutputFile(html);
    OutputFile metrics = prometheus == null || printsMetrics ? null : new OutputFile(prometheus);
    Optional<Teams> teams = teamsOption.read();
    Configuration conf = options.settings().connect();
    String cluster = nameOf(conf);
    ClusterStatus status =
        StatusReader.read(conf, since == null ? now.minus(PERIOD) : since, firstDay(now), teams);
    if (page != null) {
      page.replaceWith(StatusPage.of(status, cluster));
    }
    if (metrics != null) {
      metrics.replaceWith(StatusMetrics.of(status, cluster));
    }
    print(status, printsMetrics ? StatusMetrics.of(status, cluster) : "");
    return status.unknown.isEmpty() ? 0 : 1;
  }

  private void checkUsage(boolean printsMetrics, Instant now) {
    UsageException.require(!(json && printsMetrics), "Give --json or --prometheus -, not both");
    UsageException.require(html == null || !html.toString().equals("-"), "--html takes a file");
    UsageException.require(
        html == null || !html.equals(prometheus), "--html and --prometheus need a file each");
    UsageException.require(since == null || since.isBefore(now), "--since must be in the past");
    UsageException.require(
        history == null || history.isBefore(now), "--history must be in the past");
  }

  private Optional<Instant> firstDay(Instant now) {
    return Optional.ofNullable(history == null && html != null ? now.minus(CHARTED) : history);
  }

  private String nameOf(Configuration conf) {
    try {
      String fileSystem =
          Objects.toString(FileSystem.getDefaultUri(conf).getAuthority(), "default");
      return name == null ? conf.getTrimmed(YarnConfiguration.RM_CLUSTER_ID, fileSystem) : name;
    } catch (IllegalArgumentException e) {
      throw options.settings().unusable(e);
    }
  }

  private void print(ClusterStatus status, String metrics) throws IOException {
    if (json) {
      Json.print(status, out());
    } else if (html == null && prometheus == null) {
      new StatusText(status, out()).print(allNodes);
    } else {
      out().print(metrics);
      Wording.unknown(status).forEach(line -> err().println("crossfade: " + line));
    }
    out().flush();
    err().flush();
  }
}
