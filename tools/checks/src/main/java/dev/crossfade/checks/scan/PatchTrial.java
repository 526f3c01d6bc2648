package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.toList;

import dev.crossfade.agent.PatchPlan;
import dev.crossfade.agent.ProcessType;
import java.util.List;
import java.util.Set;

/** One patch on the new runtime. It covers a broken use if the classes that it weaves link. */
final class PatchTrial {
  final String id;
  private final WovenPatch woven;
  private final PatchPlan plan;
  private final RuntimeChange change;
  private final Linker patched;

  private PatchTrial(WovenPatch woven, RuntimeChange change) {
    this.id = woven.patch.id();
    this.woven = woven;
    this.plan = woven.plan;
    this.change = change;
    patched = change.after.with(woven::outlineOf);
  }

  /** The patches that the job's JVMs can have. */
  static List<PatchTrial> allFor(RuntimeChange change) {
    return change.runtimes.patches().stream()
        .map(patch -> new PatchTrial(withJob(patch, change), change))
        .filter(
            trial -> trial.appliesIn(ProcessType.CONTAINER) || trial.appliesIn(ProcessType.CLIENT))
        .collect(toList());
  }

  /** Few patches look at any file of a job. The others are woven once for all jobs. */
  private static WovenPatch withJob(WovenPatch onRuntime, RuntimeChange change) {
    return onRuntime.hasLookedFor(file -> change.takesFromJob(change.newRuntime, file))
        ? new WovenPatch(onRuntime.patch, file -> change.find(change.newRuntime, file))
        : onRuntime;
  }

  boolean appliesIn(ProcessType process) {
    return woven.appliesIn(process);
  }

  /** The internal names of the classes that it changes. */
  Set<String> types() {
    return plan.types();
  }

  boolean covers(BrokenUse brokenUse) {
    if (brokenUse.service != null) {
      return plan.changes(brokenUse.service) && catchesLinkageErrors(brokenUse.service);
    }
    Use use = brokenUse.use;
    if (plan.changes(brokenUse.caller)
        && usesOf(original(brokenUse.caller)).contains(use)
        && !usesOf(woven.fileOf(brokenUse.caller)).contains(use)) {
      return true;
    }
    return patched.hierarchyOf(use.owner).types.stream().anyMatch(type -> plan.changes(type.name))
        && patched.faultOf(change.after.hierarchyOf(brokenUse.caller).self(), use) == null;
  }

  /** Then the service's search for providers passes over one that does not link. */
  private boolean catchesLinkageErrors(String service) {
    Use handler = new Use(Use.Kind.MENTION, "java/lang/LinkageError");
    return usesOf(woven.fileOf(service)).contains(handler)
        && !usesOf(original(service)).contains(handler);
  }

  private static Set<Use> usesOf(byte[] classFile) {
    return CodeUses.in(classFile, name -> true);
  }

  private byte[] original(String name) {
    return change.sourceOn(change.newRuntime, name).entryOf(name).read();
  }
}
