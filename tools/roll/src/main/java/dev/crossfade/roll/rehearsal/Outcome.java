package dev.crossfade.roll.rehearsal;

import dev.crossfade.selector.Printable;
import java.util.List;
import java.util.Optional;

/** How one job of a rehearsal went. */
public final class Outcome {
  public final String job;
  public final String client;
  public final String runtime;

  /** Why it failed, if it was meant to. */
  public final Optional<String> plannedFailure;

  private final List<String> nodes;
  private final String fault;

  Outcome(
      String job,
      String client,
      String runtime,
      List<String> nodes,
      String fault,
      Optional<String> plannedFailure) {
    this.plannedFailure = plannedFailure.map(Printable::line);
    this.job = job;
    this.client = client;
    this.runtime = runtime;
    this.nodes = nodes;
    this.fault = Printable.line(fault);
  }

  public boolean passed() {
    return fault.isEmpty();
  }

  /** The nodes that ran its containers, each with the versions that it had meanwhile. */
  public List<String> nodes() {
    return nodes;
  }

  /** Empty if the job passed. */
  public String fault() {
    return fault;
  }
}
