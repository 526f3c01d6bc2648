package dev.crossfade.agent;

import static java.util.stream.Collectors.toMap;

import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Opens the engine's declarations and its list of classes to the tests. */
public final class PatchedClasses {
  public static final String MARK = HelperInliner.MARK;

  private PatchedClasses() {}

  /** By patch id, the outcome that its declaration foretells for a home, which holds no Hive. */
  public static Map<String, String> declaredOutcomes(String version) {
    ReleaseLine line = ReleaseLine.of(version).orElseThrow();
    return Patches.ALL.stream()
        .collect(
            toMap(
                Patch::id,
                patch ->
                    patch.declaration().lines.contains(line) && !patch.id().startsWith("hive-")
                        ? "applied"
                        : "not needed"));
  }

  /** The names of the classes that the patches change in these jars. */
  public static List<String> in(List<Path> jars) throws IOException {
    return PatchPlan.of(jars, AgentOptions.NONE).types().stream()
        .map(type -> type.replace('/', '.'))
        .toList();
  }
}
