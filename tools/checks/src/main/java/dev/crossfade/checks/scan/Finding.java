package dev.crossfade.checks.scan;

import dev.crossfade.agent.ProcessType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One fault with all its callers. Its fields are what {@code --json} prints. */
public final class Finding {

  public final String subject;
  public final String problem;
  public final String error;
  public final String owner;
  public final @Nullable String member;
  public final @Nullable String patch;

  /** Whether containers get that patch, or only clients with the agent. */
  public final boolean patchedInContainers;

  /** The place of each calling class. */
  public final SortedMap<String, String> callers = new TreeMap<>();

  Finding(String owner, Fault fault, @Nullable PatchTrial coveringPatch) {
    subject = Signatures.of(owner, fault.member);
    problem = fault.problem;
    error = fault.error;
    this.owner = Signatures.dotted(owner);
    member = fault.member.isEmpty() ? null : fault.member;
    patch = coveringPatch == null ? null : coveringPatch.id;
    patchedInContainers = coveringPatch != null && coveringPatch.appliesIn(ProcessType.CONTAINER);
  }

  /** The uncovered ones first. */
  static List<Finding> of(
      Collection<BrokenUse> brokenUses, RuntimeChange change, List<PatchTrial> trials) {
    Map<String, Finding> findings = new TreeMap<>();
    for (BrokenUse brokenUse : brokenUses) {
      PatchTrial coveringPatch =
          trials.stream().filter(trial -> trial.covers(brokenUse)).findFirst().orElse(null);

      Fault fault = brokenUse.fault;
      // A member that is gone has the name of the class that declared it, not of a subclass.
      ClassOutline declarer = change.before.hierarchyOf(fault.owner).declarerOf(fault.member);
      String owner = declarer == null || !fault.isOfMissingMember() ? fault.owner : declarer.name;
      String key =
          String.join(
              " ",
              coveringPatch == null ? "" : coveringPatch.id,
              owner,
              fault.member,
              fault.problem);
      findings
          .computeIfAbsent(key, same -> new Finding(owner, fault, coveringPatch))
          .callers
          .putIfAbsent(Signatures.dotted(brokenUse.caller), brokenUse.location);
    }
    return new ArrayList<>(findings.values());
  }
}
