package dev.crossfade.selector.record;

import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.Provenance;
import dev.crossfade.selector.policy.RecurringJob;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationResourceUsageReport;

/** A finished application. Each column is one line of text, and is empty if it is not known. */
public final class ApplicationRecord {
  /** In characters. A job chooses its name, its tags and its diagnostics. */
  private static final int MAX_VALUE_LENGTH = 500;

  /** What the ResourceManager reports to a user who may not view the application. */
  private static final String HIDDEN = "N/A";

  private final String[] values;

  ApplicationRecord(String[] values) {
    this.values = values;
  }

  /** All that the ResourceManager knows. */
  public static ApplicationRecord of(ApplicationReport report) {
    String name = Objects.toString(report.getName(), "");
    Result result = Result.of(report);
    Builder record =
        builder()
            .set(RecordColumn.APPLICATION, report.getApplicationId())
            .set(RecordColumn.USER_NAME, report.getUser())
            .set(RecordColumn.QUEUE, Objects.toString(report.getQueue(), ""))
            .set(RecordColumn.NAME, name)
            .set(RecordColumn.TYPE, Objects.toString(report.getApplicationType(), ""))
            .set(RecordColumn.TAGS, String.join(",", new TreeSet<>(report.getApplicationTags())))
            .set(RecordColumn.RESULT, result)
            .set(RecordColumn.FINISHED_MS, report.getFinishTime())
            .set(
                RecordColumn.DURATION_MS,
                Math.max(0, report.getFinishTime() - report.getStartTime()))
            .set(RecordColumn.JOB, RecurringJob.format(RecurringJob.keyOf(report.getUser(), name)));
    String diagnostics = Objects.toString(report.getDiagnostics(), HIDDEN);
    if (result == Result.FAILED && !diagnostics.equals(HIDDEN)) {
      FailureCause.in(diagnostics).ifPresent(record::cause);
    }
    ApplicationResourceUsageReport usage = report.getApplicationResourceUsageReport();
    if (usage != null && !diagnostics.equals(HIDDEN)) {
      record.set(RecordColumn.MB_SECONDS, Math.max(0, usage.getMemorySeconds()));
      record.set(RecordColumn.VCORE_SECONDS, Math.max(0, usage.getVcoreSeconds()));
    }
    return record.build();
  }

  /** The same, with what its pin says. */
  public ApplicationRecord with(Decision decision) {
    Provenance provenance = decision.provenance();
    Builder record =
        new Builder(values.clone())
            .set(RecordColumn.RUNTIME, decision.runtime())
            .set(RecordColumn.HADOOP, decision.version())
            .set(RecordColumn.BASIS, decision.basis())
            .set(RecordColumn.REASON, decision.reason());
    provenance.clientLine.ifPresent(line -> record.set(RecordColumn.CLIENT, line));
    provenance.policyRevision.ifPresent(number -> record.set(RecordColumn.POLICY_REVISION, number));
    provenance.parent.ifPresent(parent -> record.set(RecordColumn.PARENT, parent));
    provenance
        .workflow
        .filter(key -> provenance.parent.isPresent())
        .ifPresent(key -> record.set(RecordColumn.WORKFLOW, RecurringJob.format(key)));
    return record.build();
  }

  public String get(RecordColumn column) {
    return values[column.index()];
  }

  public String application() {
    return get(RecordColumn.APPLICATION);
  }

  public String user() {
    return get(RecordColumn.USER_NAME);
  }

  /** Empty if none of its containers reached a node with the plugin. */
  public String runtime() {
    return get(RecordColumn.RUNTIME);
  }

  public Basis basis() {
    return Basis.named(get(RecordColumn.BASIS));
  }

  public Result result() {
    return Result.named(get(RecordColumn.RESULT));
  }

  public Optional<FailureCause> cause() {
    String className = get(RecordColumn.CAUSE_CLASS);
    String message = get(RecordColumn.CAUSE_MESSAGE);
    return className.isEmpty() && message.isEmpty()
        ? Optional.empty()
        : Optional.of(new FailureCause(className, message));
  }

  /** In epoch milliseconds, by the ResourceManager's clock. */
  public long finished() {
    return Long.parseLong(get(RecordColumn.FINISHED_MS));
  }

  /** The {@linkplain RecurringJob key} of the job of which this is a run. */
  public long job() {
    return RecurringJob.parse(get(RecordColumn.JOB));
  }

  /** The key of the first job of its workflow, which is its own if it has no parent. */
  public long workflow() {
    String key = get(RecordColumn.WORKFLOW);
    return key.isEmpty() ? job() : RecurringJob.parse(key);
  }

  /** The stored line, without its line break. */
  @Override
  public String toString() {
    return String.join("\t", values);
  }

  public static Builder builder() {
    String[] values = new String[RecordColumn.values().length];
    Arrays.fill(values, "");
    return new Builder(values);
  }

  /** Keeps whatever a job has chosen from breaking out of its column or its line. */
  public static final class Builder {
    private final String[] values;

    private Builder(String[] values) {
      this.values = values;
    }

    public Builder set(RecordColumn column, Object value) {
      values[column.index()] = shorten(Printable.line(shorten(value.toString())));
      return this;
    }

    public Builder cause(FailureCause cause) {
      return set(RecordColumn.CAUSE_CLASS, cause.className())
          .set(RecordColumn.CAUSE_MESSAGE, cause.message());
    }

    private static String shorten(String text) {
      return text.length() > MAX_VALUE_LENGTH ? text.substring(0, MAX_VALUE_LENGTH) : text;
    }

    public ApplicationRecord build() {
      return new ApplicationRecord(values.clone());
    }
  }
}
