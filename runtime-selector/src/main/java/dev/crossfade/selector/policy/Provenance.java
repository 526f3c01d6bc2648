package dev.crossfade.selector.policy;

import java.util.Optional;

/** What only the node that decides knows about an application, and its record needs. */
public final class Provenance {
  public static final Provenance UNKNOWN =
      new Provenance(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

  /** The published policy's revision, or 0 for the node's local policy. */
  public final Optional<Long> policyRevision;

  /** The major Hadoop version of the client. */
  public final Optional<Integer> clientLine;

  /** The {@linkplain RecurringJob key} of the first job of its workflow, which may be its own. */
  public final Optional<Long> workflow;

  /** The id of the application that submitted it from a container. */
  public final Optional<String> parent;

  public Provenance(
      Optional<Long> policyRevision,
      Optional<Integer> clientLine,
      Optional<Long> workflow,
      Optional<String> parent) {
    this.policyRevision = policyRevision;
    this.clientLine = clientLine;
    this.workflow = workflow;
    this.parent = parent;
  }

  public static Provenance of(ApplicationFacts application, long policyRevision) {
    return new Provenance(
        Optional.of(policyRevision),
        application.clientLine,
        Optional.of(
            application
                .parentDecision
                .flatMap(decision -> decision.provenance().workflow)
                .orElse(application.job())),
        application.parent);
  }
}
