package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.toList;

import dev.crossfade.agent.AgentOptions;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.PatchPlan;
import dev.crossfade.agent.Patches;
import dev.crossfade.agent.ProcessType;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One patch on the new runtime. It covers a broken use if the classes that it weaves link. */
final class PatchTrial {
  final String id;
  private final PatchPlan plan;
  private final RuntimeChange change;
  private final Linker patched;
  private final Map<String, byte[]> woven = new HashMap<>();
  private final Map<String, ClassOutline> outlines = new HashMap<>();

  private PatchTrial(Patch patch, ClassLoader loader, RuntimeChange change) {
    this.id = patch.id();
    this.plan = planOf(patch, loader);
    this.change = change;
    patched = change.after.with(name -> plan.changes(name) ? wovenOutlineOf(name) : null);
  }

  /** The patches that the job's JVMs can have. They serve while the caller holds the loader. */
  static List<PatchTrial> allFor(RuntimeChange change, ClassLoader loader) {
    return Patches.ALL.stream()
        .map(patch -> new PatchTrial(patch, loader, change))
        .filter(
            trial -> trial.appliesIn(ProcessType.CONTAINER) || trial.appliesIn(ProcessType.CLIENT))
        .collect(toList());
  }

  /** What this patch alone would change on a class path. No class is loaded. */
  static PatchPlan planOf(Patch patch, ClassLoader loader) {
    return new PatchPlan(
        loader, ProcessType.CLIENT, AgentOptions.NONE, Collections.singletonList(patch));
  }

  boolean appliesIn(ProcessType process) {
    return plan.processesOf(id).contains(process);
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
        && !usesOf(wovenFileOf(brokenUse.caller)).contains(use)) {
      return true;
    }
    return patched.hierarchyOf(use.owner).types.stream().anyMatch(type -> plan.changes(type.name))
        && patched.faultOf(change.after.hierarchyOf(brokenUse.caller).self(), use) == null;
  }

  /** Then the service's search for providers passes over one that does not link. */
  private boolean catchesLinkageErrors(String service) {
    Use handler = new Use(Use.Kind.MENTION, "java/lang/LinkageError");
    return usesOf(wovenFileOf(service)).contains(handler)
        && !usesOf(original(service)).contains(handler);
  }

  private static Set<Use> usesOf(byte[] classFile) {
    return CodeUses.in(classFile, name -> true);
  }

  private byte[] original(String name) {
    return change.sourceOn(change.newRuntime, name).entryOf(name).read();
  }

  private byte[] wovenFileOf(String name) {
    return woven.computeIfAbsent(name, plan::weave);
  }

  private ClassOutline wovenOutlineOf(String name) {
    return outlines.computeIfAbsent(name, same -> ClassOutline.of(wovenFileOf(name)));
  }
}
