package dev.crossfade.jobs.policy;

import dev.crossfade.cluster.conf.Login;
import dev.crossfade.jobs.history.JobRecords;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.ResourceManagerClient;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** Finds an application at any point of its life: by its pin, its report, or its record. */
public final class ApplicationLookup {
  /** Each may take a search of the records. */
  private static final int MAX_SUBMITTERS = 4;

  /** What is known of an application. It has a pin, or a run, or both. */
  public static final class Found {
    public final Optional<Decision> pin;

    /** Empty if the ResourceManager has forgotten it, or does not answer. */
    public final Optional<ApplicationReport> report;

    /** Its record, or else what its report and its pin say. */
    public final Optional<ApplicationRecord> run;

    public final boolean isRecorded;

    private Found(
        Optional<Decision> pin,
        Optional<ApplicationReport> report,
        Optional<ApplicationRecord> record) {
      this.pin = pin;
      this.report = report;
      this.isRecorded = record.isPresent();
      this.run =
          isRecorded
              ? record
              : report.map(ApplicationRecord::of).map(own -> pin.map(own::with).orElse(own));
    }
  }

  private final Configuration conf;
  private final StateDirectory state;
  private final Consumer<String> warnings;

  ApplicationLookup(Configuration conf, StateDirectory state, Consumer<String> warnings) {
    this.conf = conf;
    this.state = state;
    this.warnings = warnings;
  }

  /** Also takes the id of a MapReduce job. */
  public static ApplicationId parseId(String text) {
    return PinStore.parseApplicationId(text.trim().replaceFirst("^job_", "application_"))
        .orElseThrow(
            () ->
                new CrossfadeException(
                    Printable.quote(text)
                        + " is not an id such as application_1700000000000_0001"));
  }

  /** Throws if nothing is known of it. It searches the records only if it has to. */
  public Found find(ApplicationId id) throws IOException {
    Login.require();
    Optional<Decision> pin = new PinStore(state).find(id).map(Pin::decision);
    Optional<ApplicationReport> report = Optional.empty();
    String unknown = "the ResourceManager does not know " + id;
    try (ResourceManagerClient resourceManager = new ResourceManagerClient(conf)) {
      report = resourceManager.report(id);
    } catch (IOException | CrossfadeException e) {
      unknown = "the ResourceManager does not tell of " + id + " (" + describe(e) + ")";
    }
    Optional<ApplicationRecord> record = Optional.empty();
    if (!report.isPresent() || (!pin.isPresent() && ResourceManagerClient.isOver(report.get()))) {
      try {
        record = new JobRecords(state).find(id, warnings);
        unknown += ", and it has no record";
      } catch (CrossfadeException unreadable) {
        warnings.accept("crossfade: " + unreadable.getMessage());
      }
    }
    if (!pin.isPresent() && !report.isPresent() && !record.isPresent()) {
      throw new CrossfadeException(unknown);
    }
    return new Found(pin, report, record);
  }

  /** Throws if not even its user and its name are known. */
  public ApplicationRecord runOf(ApplicationId id) throws IOException {
    return find(id)
        .run
        .orElseThrow(
            () ->
                new CrossfadeException(
                    "neither the ResourceManager nor a record tells whose job " + id + " is"));
  }

  private static String describe(Exception failure) {
    return failure instanceof CrossfadeException
        ? String.valueOf(failure.getMessage())
        : Printable.withoutTrace(failure);
  }

  /** The run that submitted this one, the one that submitted that, and so on. */
  public List<ApplicationRecord> submittersOf(ApplicationRecord run) throws IOException {
    List<ApplicationRecord> submitters = new ArrayList<>();
    String parent = run.get(RecordColumn.PARENT);
    while (!parent.isEmpty() && submitters.size() < MAX_SUBMITTERS) {
      try {
        ApplicationRecord found = runOf(parseId(parent));
        submitters.add(found);
        parent = found.get(RecordColumn.PARENT);
      } catch (CrossfadeException e) {
        warnings.accept("crossfade: leaving out the job that submitted it: " + e.getMessage());
        break;
      }
    }
    return submitters;
  }
}
