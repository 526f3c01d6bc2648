package dev.crossfade.cli.policy;

import static dev.crossfade.cluster.message.UsageException.require;
import static java.util.Objects.requireNonNull;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.policy.ApplicationLookup;
import dev.crossfade.jobs.policy.HoldAdmin;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.jobs.policy.Predictor;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.ApplicationFacts;
import dev.crossfade.selector.policy.Explanation;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.ResourceManagerClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code crossfade policy explain}. */
@Command(
    name = "explain",
    sortOptions = false,
    description = {
      "Shows which runtime an application has, or would get, and why.",
      "Give an application's id, or describe an application with --user and the other options."
    })
final class ExplainCommand extends PrintingCommand {
  private static final int MOST_SKIPPED = 20;

  @Parameters(
      arity = "0..1",
      paramLabel = "APPLICATION",
      description = "The id of a YARN application or a MapReduce job.")
  private @Nullable String id;

  @Option(names = "--user", description = "The user who submits the application.")
  private @Nullable String user;

  @Option(
      names = "--group",
      split = ",",
      paramLabel = "<group>",
      description = "The user's groups. By default they are looked up on this host.")
  private List<String> groups = new ArrayList<>();

  @Option(
      names = "--queue",
      description = "The application's queue. The default is '${DEFAULT-VALUE}'.")
  private String queue = "default";

  @Option(names = "--name", description = "The application's name.")
  private String name = "";

  @Option(
      names = "--type",
      description = "The application's type. The default is ${DEFAULT-VALUE}.")
  private String type = "MAPREDUCE";

  @Option(
      names = "--tag",
      split = ",",
      paramLabel = "<tag>",
      description = "The application's tags.")
  private List<String> tags = new ArrayList<>();

  @Option(
      names = "--client",
      paramLabel = "2|3",
      description = "The major Hadoop version of the MapReduce client that submits it.")
  private @Nullable Integer clientLine;

  @Option(
      names = "--request",
      paramLabel = "RUNTIME",
      description = "The runtime that the application asks for.")
  private @Nullable String request;

  @Option(
      names = "--file",
      paramLabel = "FILE",
      description = "Uses the policy in this file, in place of the current one.")
  private @Nullable Path file;

  @Option(names = "--all", description = "Lists all skipped rules, and not only the first 20.")
  private boolean all;

  @Mixin private NodeCheck nodes;
  @Mixin private ClusterOptions options;

  /** What the prediction has read, unless it has used a file. */
  private @Nullable PublishedPolicy published;

  @Override
  public Integer call() throws IOException {
    require((id == null) != (user == null), "Give either an application's id or --user.");
    require(clientLine == null || clientLine == 2 || clientLine == 3, "--client must be 2 or 3.");
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    if (id == null) {
      ApplicationFacts application =
          new ApplicationFacts(requireNonNull(user))
              .groupsFromHadoop()
              .queue(queue)
              .name(name)
              .type(type)
              .tags(tags);
      print("It would run on ", predict(admin, application, Collections.emptyList()), admin);
    } else {
      explain(ApplicationLookup.parseId(id), admin);
    }
    return 0;
  }

  private void explain(ApplicationId application, PolicyAdmin admin) throws IOException {
    ApplicationLookup lookup = admin.applications(err()::println);
    ApplicationLookup.Found found = lookup.find(application);
    if (!found.run.isPresent()) {
      out().println(application + describe(found));
      return;
    }
    ApplicationRecord run = found.run.get();
    boolean answered = !run.runtime().isEmpty() && file == null;
    boolean waits =
        !found.pin.isPresent() && found.report.filter(it -> !hasStarted(it)).isPresent();
    if (!waits) {
      out().println(application + describe(found));
    }
    try {
      Explanation next = predict(admin, Predictor.factsOf(run), lookup.submittersOf(run));
      if (!answered || !next.skipped.isEmpty() || !next.decision.runtime().equals(run.runtime())) {
        String opening = waits ? application + " has not started. It" : "Submitted again, it";
        print(opening + " would run on ", next, admin);
      }
    } catch (CrossfadeException e) {
      if (!answered) {
        throw e;
      }
      err().println("crossfade: cannot tell where it would run now: " + e.getMessage());
    }
    if (run.runtime().isEmpty() && clientLine == null && request == null) {
      out()
          .println(
              "The ResourceManager does not show a job's client or request. Add --client and"
                  + " --request to count them.");
    }
  }

  private static boolean hasStarted(ApplicationReport report) {
    return report.getYarnApplicationState() == YarnApplicationState.RUNNING
        || ResourceManagerClient.isOver(report);
  }

  private static String describe(ApplicationLookup.Found found) {
    if (found.pin.isPresent()) {
      return " is pinned to " + found.pin.get() + ".";
    }
    if (found.isRecorded) {
      return describe(found.run.get());
    }
    return ResourceManagerClient.isOver(found.report.get())
        ? " is over and has no pin now; crossfade.log in its containers' logs names its runtime."
        : " began with no pin, so its next container gets " + Names.UNPINNED_RUNTIME + ".";
  }

  private static String describe(ApplicationRecord run) {
    String revision = run.get(RecordColumn.POLICY_REVISION);
    String policy = revision.equals("0") ? "its node's local policy" : "revision " + revision;
    String runtime =
        run.runtime().isEmpty()
            ? " had no pin, as none of its containers reached a node with the plugin."
            : String.format(
                " ran on %s (Hadoop %s)%s, because %s.",
                run.runtime(),
                run.get(RecordColumn.HADOOP),
                revision.isEmpty() ? "" : " under " + policy,
                run.get(RecordColumn.REASON));
    return String.format(
        "%s%nIt finished at %s, with the result %s%s",
        runtime,
        Times.format(Instant.ofEpochMilli(run.finished())),
        run.result(),
        run.cause().map(cause -> ": " + cause).orElse("."));
  }

  private Explanation predict(
      PolicyAdmin admin, ApplicationFacts application, List<ApplicationRecord> submitters)
      throws IOException {
    if (!groups.isEmpty()) {
      application.groups(() -> groups);
    }
    Optional.ofNullable(clientLine).ifPresent(application::clientLine);
    Optional.ofNullable(request).ifPresent(application::request);
    Policy policy;
    if (file == null) {
      published = admin.published(err()::println);
      policy = admin.inForce(published);
    } else {
      policy = admin.read(file);
    }
    return admin
        .predictor(policy, new HoldAdmin(admin).readOrNone(err()::println))
        .explain(application, submitters);
  }

  /** What concerns the application comes before the rules whose conditions it does not meet. */
  private void print(String opening, Explanation explanation, PolicyAdmin admin) {
    out().println(opening + explanation.decision + ".");
    List<Explanation.Skipped> skipped = new ArrayList<>(explanation.skipped);
    skipped.sort(Comparator.comparing(it -> !it.concernsIt));
    int shown = all ? skipped.size() : Math.min(skipped.size(), MOST_SKIPPED);
    skipped.subList(0, shown).forEach(it -> out().println("  Skipped " + it + "."));
    if (shown < skipped.size()) {
      out().println("  --all lists " + (skipped.size() - shown) + " more.");
    }
    if (published != null) {
      nodes.warnOfOtherPolicies(admin, published);
    }
  }
}
