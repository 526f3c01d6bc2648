package dev.crossfade.checks.scan;

import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.offline.PatchPreview;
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

  Finding(String owner, Fault fault, @Nullable PatchPreview cure) {
    subject = Signatures.of(owner, fault.member);
    problem = fault.problem;
    error = fault.error;
    this.owner = Signatures.dotted(owner);
    member = fault.member.isEmpty() ? null : fault.member;
    patch = cure == null ? null : cure.id();
    patchedInContainers = cure != null && cure.appliesIn(ProcessType.CONTAINER);
  }

  /** The uncovered ones first. */
  static List<Finding> of(Collection<Breakage> breakages, Move move, List<Cure> cures) {
    Map<String, Finding> findings = new TreeMap<>();
    for (Breakage breakage : breakages) {
      PatchPreview cure =
          cures.stream().filter(c -> c.covers(breakage)).findFirst().map(c -> c.patch).orElse(null);
      Fault fault = breakage.fault;
      // A member that is gone has the name of the class that declared it, not of a subclass.
      Shape declarer = move.before.lineageOf(fault.owner).declarerOf(fault.member);
      String owner = declarer == null || !fault.isOfMissingMember() ? fault.owner : declarer.name;
      String key =
          String.join(" ", cure == null ? "" : cure.id(), owner, fault.member, fault.problem);
      findings
          .computeIfAbsent(key, same -> new Finding(owner, fault, cure))
          .callers
          .putIfAbsent(Signatures.dotted(breakage.caller), breakage.place);
    }
    return new ArrayList<>(findings.values());
  }
}
