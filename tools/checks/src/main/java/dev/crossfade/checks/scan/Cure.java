package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.toList;

import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.offline.PatchPreview;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One patch on the new runtime. It covers a breakage if the classes that it weaves link. */
final class Cure {
  final PatchPreview patch;
  private final Move move;
  private final Linker patched;
  private final Map<String, byte[]> woven = new HashMap<>();
  private final Map<String, Shape> shapes = new HashMap<>();

  Cure(PatchPreview patch, Move move) {
    this.patch = patch;
    this.move = move;
    patched = move.after.with(name -> changes(name) ? wovenShapeOf(name) : null);
  }

  /** The patches that the job's JVMs can have. */
  static List<Cure> allFor(Move move, ClassLoader loader) {
    return PatchPreview.allOn(loader).stream()
        .filter(
            patch -> patch.appliesIn(ProcessType.CONTAINER) || patch.appliesIn(ProcessType.CLIENT))
        .map(patch -> new Cure(patch, move))
        .collect(toList());
  }

  boolean covers(Breakage breakage) {
    if (breakage.service != null) {
      return changes(breakage.service) && catchesLinkageErrors(breakage.service);
    }
    Use use = breakage.use;
    if (changes(breakage.caller)
        && usesOf(original(breakage.caller)).contains(use)
        && !usesOf(wovenFileOf(breakage.caller)).contains(use)) {
      return true;
    }
    return move.after.lineageOf(use.owner).types.stream().anyMatch(type -> changes(type.name))
        && patched.faultOf(move.after.lineageOf(breakage.caller).self(), use) == null;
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
    return move.sourceOn(move.newRuntime, name).entryOf(name).read();
  }

  private byte[] wovenFileOf(String name) {
    return woven.computeIfAbsent(name, patch::weave);
  }

  private Shape wovenShapeOf(String name) {
    return shapes.computeIfAbsent(name, same -> Shape.of(wovenFileOf(name)));
  }
}
