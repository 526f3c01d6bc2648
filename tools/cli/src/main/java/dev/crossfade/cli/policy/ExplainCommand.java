package dev.crossfade.cli.policy;

import static dev.crossfade.cluster.message.UsageException.require;
import static java.util.Objects.requireNonNull;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.ApplicationFacts;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.ResourceManagerClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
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

  @Mixin private ClusterOptions options;

  @Override
  public Integer call() throws IOException {
    require((id == null) != (user == null), "Give either an application's id or --user.");
    require(clientLine == null || clientLine == 2 || clientLine == 3, "--client must be 2 or 3.");
    PolicyAdmin admin = PolicyAdmin.of(options.settings());
    out().println(id == null ? explainDescribed(admin) : explain(parse(id), admin));
    return 0;
  }

  private static ApplicationId parse(String text) {
    return PinStore.parseApplicationId(text.trim().replaceFirst("^job_", "application_"))
        .orElseThrow(
            () ->
                new CrossfadeException(
                    Printable.quote(text)
                        + " is not an id such as application_1700000000000_0001"));
  }

  private String explainDescribed(PolicyAdmin admin) throws IOException {
    ApplicationFacts application =
        new ApplicationFacts(requireNonNull(user)).queue(queue).name(name).type(type).tags(tags);
    return "It would run on " + decide(application, admin) + ".";
  }

  private String explain(ApplicationId application, PolicyAdmin admin) throws IOException {
    Optional<Pin> pin = admin.pinOf(application);
    if (pin.isPresent() && file == null) {
      return application + " is pinned to " + pin.get().decision() + ".";
    }
    ApplicationReport report = admin.reportOf(application);
    String decision =
        decide(new ApplicationFacts(report.getUser()).describedBy(report), admin) + ".";
    String caveat =
        clientLine == null && request == null
            ? "\n"
                + "The ResourceManager does not show a job's client or request. Add --client and"
                + " --request to count them."
            : "";
    return application + describeState(report, pin) + decision + caveat;
  }

  private static String describeState(ApplicationReport report, Optional<Pin> pin) {
    if (pin.isPresent()) {
      return " is pinned to " + pin.get().decision() + ".\nSubmitted again, it would run on ";
    }
    if (ResourceManagerClient.isOver(report)) {
      return " is over and has no pin now; crossfade.log in its containers' logs names its"
          + " runtime.\n"
          + "Submitted again, it would run on ";
    }
    if (report.getYarnApplicationState() == YarnApplicationState.RUNNING) {
      return " began with no pin, so its next container gets "
          + Names.UNPINNED_RUNTIME
          + ".\nSubmitted again, it would run on ";
    }
    return " has not started. It would run on ";
  }

  private Decision decide(ApplicationFacts application, PolicyAdmin admin) throws IOException {
    if (groups.isEmpty()) {
      application.groupsFromHadoop();
    } else {
      application.groups(() -> groups);
    }
    Optional.ofNullable(clientLine).ifPresent(application::clientLine);
    Optional.ofNullable(request).ifPresent(application::request);
    Policy policy =
        file == null ? admin.inForce(admin.published(err()::println)) : admin.read(file);
    return admin.decide(policy, application);
  }
}
