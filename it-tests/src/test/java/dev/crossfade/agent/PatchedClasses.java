package dev.crossfade.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Opens the engine's list of classes to the tests. */
public final class PatchedClasses {
  public static final String MARK = Graft.MARK;

  private PatchedClasses() {}

  /** The names of the classes that the patches change in these jars. */
  public static List<String> in(List<Path> jars) throws IOException {
    Survey survey = Survey.of(jars, Set.of());
    return Patches.ALL.stream()
        .flatMap(patch -> patch.changes().stream())
        .map(change -> change.type)
        .distinct()
        .filter(survey::changes)
        .map(type -> type.replace('/', '.'))
        .toList();
  }
}
