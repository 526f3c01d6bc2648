package dev.crossfade.agent.offline;

import static java.util.stream.Collectors.toList;

import dev.crossfade.agent.AgentOptions;
import dev.crossfade.agent.ClassFiles;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.PatchPlan;
import dev.crossfade.agent.Patches;
import dev.crossfade.agent.ProcessType;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** What one patch alone makes of the classes on a class path. None of them is loaded. */
public final class PatchPreview {
  private final String id;
  private final ClassFiles files;
  private final PatchPlan plan;

  private PatchPreview(Patch patch, ClassLoader loader) {
    id = patch.id();
    files = new ClassFiles(loader);
    plan =
        new PatchPlan(
            loader, ProcessType.CLIENT, AgentOptions.NONE, Collections.singletonList(patch));
  }

  /** One for each patch. They serve while the caller holds the loader. */
  public static List<PatchPreview> allOn(ClassLoader loader) {
    return Patches.ALL.stream().map(patch -> new PatchPreview(patch, loader)).collect(toList());
  }

  public String id() {
    return id;
  }

  /** The internal names of the classes that it changes there. */
  public Set<String> types() {
    return plan.types();
  }

  public boolean appliesIn(ProcessType process) {
    return plan.processesOf(id).contains(process);
  }

  /** One of its {@link #types}, unchanged if the patch does not fit. */
  public byte[] weave(String type) {
    return plan.weave(type, files.read(type));
  }
}
