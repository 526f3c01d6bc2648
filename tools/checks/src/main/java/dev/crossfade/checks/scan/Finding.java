package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.toSet;

import dev.crossfade.agent.ProcessType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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

  /**
   * The old Hadoop's jar that cures it when it is borrowed, and that the job could ship instead.
   */
  public final @Nullable String borrowedJar;

  /** The place of each calling class. */
  public final SortedMap<String, String> callers = new TreeMap<>();

  private Finding(
      String owner, Fault fault, @Nullable PatchTrial coveringPatch, @Nullable String borrowedJar) {
    this.borrowedJar = borrowedJar;
    subject = Signatures.of(owner, fault.member);
    problem = fault.problem;
    error = fault.error;
    this.owner = Signatures.dotted(owner);
    member = fault.member.isEmpty() ? null : fault.member;
    patch = coveringPatch == null ? null : coveringPatch.id;
    patchedInContainers = coveringPatch != null && coveringPatch.appliesIn(ProcessType.CONTAINER);
  }

  /** Whether the job runs into it when it has its patches, and the libraries that it can borrow. */
  public boolean remains() {
    return patch == null && borrowedJar == null;
  }

  /**
   * The uncovered ones first.
   *
   * @param brokenUses those of a job that borrows nothing
   * @param brokenWhenBorrowing the same if it does, or cannot
   */
  static List<Finding> of(
      Collection<BrokenUse> brokenUses,
      Collection<BrokenUse> brokenWhenBorrowing,
      RuntimeChange change,
      List<PatchTrial> trials) {
    Map<String, Finding> findings = new TreeMap<>();
    Set<Object> broken = brokenUses.stream().map(BrokenUse::key).collect(toSet());
    Set<Object> stillBroken = brokenWhenBorrowing.stream().map(BrokenUse::key).collect(toSet());
    for (BrokenUse brokenUse : brokenUses) {
      PatchTrial coveringPatch =
          trials.stream().filter(trial -> trial.covers(brokenUse)).findFirst().orElse(null);
      boolean borrows = coveringPatch == null && !stillBroken.contains(brokenUse.key());
      add(brokenUse, brokenUse.fault, coveringPatch, borrows, change, findings);
    }
    for (BrokenUse brokenUse : brokenWhenBorrowing) {
      if (!broken.contains(brokenUse.key())) {
        add(brokenUse, brokenUse.fault.onlyWhenBorrowing(), null, false, change, findings);
      }
    }
    return new ArrayList<>(findings.values());
  }

  private static void add(
      BrokenUse brokenUse,
      Fault fault,
      @Nullable PatchTrial coveringPatch,
      boolean borrows,
      RuntimeChange change,
      Map<String, Finding> findings) {
    // A member that is gone has the name of the class that declared it, not of a subclass.
    ClassOutline declarer = change.before.hierarchyOf(fault.owner).declarerOf(fault.member);
    String owner = declarer == null || !fault.isOfMissingMember() ? fault.owner : declarer.name;
    String jar = borrows ? change.jarBeforeOf(owner) : null;
    String cure = coveringPatch != null ? coveringPatch.id : Objects.toString(jar, "");
    findings
        .computeIfAbsent(
            String.join(" ", cure, owner, fault.member, fault.problem),
            same -> new Finding(owner, fault, coveringPatch, jar))
        .callers
        .putIfAbsent(Signatures.dotted(brokenUse.caller), brokenUse.location);
  }
}
