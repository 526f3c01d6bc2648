package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.toList;

import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.offline.PatchPreview;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One patch on the new runtime. It covers a broken use if the classes that it weaves link. */
final class PatchTrial {
  final PatchPreview patch;
  private final RuntimeChange change;
  private final Linker patched;
  private final Map<String, byte[]> woven = new HashMap<>();
  private final Map<String, ClassOutline> outlines = new HashMap<>();

  PatchTrial(PatchPreview patch, RuntimeChange change) {
    this.patch = patch;
    this.change = change;
    patched = change.after.with(name -> changes(name) ? wovenOutlineOf(name) : null);
  }

  /** The patches that the job's JVMs can have. */
  static List<PatchTrial> allFor(RuntimeChange change, ClassLoader loader) {
    return PatchPreview.allOn(loader).stream()
        .filter(
            patch -> patch.appliesIn(ProcessType.CONTAINER) || patch.appliesIn(ProcessType.CLIENT))
        .map(patch -> new PatchTrial(patch, change))
        .collect(toList());
  }

  boolean covers(BrokenUse brokenUse) {
    if (brokenUse.service != null) {
      return changes(brokenUse.service) && catchesLinkageErrors(brokenUse.service);
    }
    Use use = brokenUse.use;
    if (changes(brokenUse.caller)
        && usesOf(original(brokenUse.caller)).contains(use)
        && !usesOf(wovenFileOf(brokenUse.caller)).contains(use)) {
      return true;
    }
    return change.after.hierarchyOf(use.owner).types.stream().anyMatch(type -> changes(type.name))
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

  private boolean changes(String name) {
    return patch.types().contains(name);
  }

  private byte[] original(String name) {
    return change.sourceOn(change.newRuntime, name).entryOf(name).read();
  }

  private byte[] wovenFileOf(String name) {
    return woven.computeIfAbsent(name, patch::weave);
  }

  private ClassOutline wovenOutlineOf(String name) {
    return outlines.computeIfAbsent(name, same -> ClassOutline.of(wovenFileOf(name)));
  }
}
