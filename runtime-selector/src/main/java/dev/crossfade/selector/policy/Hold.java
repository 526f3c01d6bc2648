package dev.crossfade.selector.policy;

import dev.crossfade.selector.Printable;
import java.util.Locale;

/** Keeps one user's recurring job, and the workflow that it ran in, on an older runtime. */
public final class Hold {
  /** Why a job is held. */
  public enum Cause {
    /** The guard saw one failure that looked like the runtime's doing. */
    LINKAGE,
    /** The guard saw two failures in a row. */
    REPEATED,
    /** An operator placed the hold, and only an operator ends it. */
    OPERATOR;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The job's {@linkplain RecurringJob key}. */
  public final long job;

  /** The key of the first job of its workflow, which is its own if it ran alone. */
  public final long workflow;

  public final String user;

  /** The job's name, for people. */
  public final String name;

  public final String runtime;
  public final Cause cause;

  /** The id of the run that led to the hold. */
  public final String application;

  /** When that run finished, or when the operator placed the hold, in epoch milliseconds. */
  public final long time;

  /** The operator, or empty. */
  public final String author;

  public Hold(
      long job,
      long workflow,
      String user,
      String name,
      String runtime,
      Cause cause,
      String application,
      long time,
      String author) {
    this.job = job;
    this.workflow = workflow;
    this.user = Printable.line(user);
    this.name = Printable.line(name);
    this.runtime = runtime;
    this.cause = cause;
    this.application = application;
    this.time = time;
    this.author = Printable.line(author);
  }

  @Override
  public String toString() {
    return "the hold on " + runtime + " since " + application;
  }

  /** Completes "it runs there, because". */
  public String reason() {
    return cause == Cause.OPERATOR
        ? "an operator has held it since " + application
        : "it is held since " + application + " failed";
  }
}
