package dev.crossfade.checks.scan;

import dev.crossfade.agent.Host;
import dev.crossfade.agent.PatchPreview;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One fault with all its callers. Its fields are what {@code --json} prints. */
final class Finding {
  private static final int CALLERS_SHOWN = 3;

  final String subject;
  final String problem;
  final String error;
  final String owner;
  final @Nullable String member;
  final @Nullable String patch;

  /** Whether containers get that patch, or only clients with the agent. */
  final boolean patchedInContainers;

  /** The place of each calling class. */
  final SortedMap<String, String> callers = new TreeMap<>();

  Finding(String owner, Fault fault, @Nullable PatchPreview cure) {
    subject = Signatures.of(owner, fault.member);
    problem = fault.problem;
    error = fault.error;
    this.owner = Signatures.dotted(owner);
    member = fault.member.isEmpty() ? null : fault.member;
    patch = cure == null ? null : cure.id();
    patchedInContainers = cure != null && cure.appliesIn(Host.CONTAINER);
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

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    String where = patchedInContainers ? "" : ", in clients only";
    lines.add(
        String.format(
            "%s %s (%s)", subject, problem, patch == null ? error : "patch " + patch + where));
    callers.entrySet().stream()
        .limit(CALLERS_SHOWN)
        .forEach(caller -> lines.add("    " + caller.getKey() + " in " + caller.getValue()));
    if (callers.size() > CALLERS_SHOWN) {
      lines.add("    and " + (callers.size() - CALLERS_SHOWN) + " more, which --json lists");
    }
    return lines;
  }
}
