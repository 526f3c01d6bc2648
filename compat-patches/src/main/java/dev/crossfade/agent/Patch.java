package dev.crossfade.agent;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The fix for one fault. It must not mention a Hadoop type outside its advice. */
public abstract class Patch {
  private final Declaration declaration;
  private final List<Change> changes;

  protected Patch(Declaration declaration, Change... changes) {
    this.declaration = declaration;
    this.changes = Collections.unmodifiableList(Arrays.asList(changes));
  }

  public final String id() {
    return declaration.id;
  }

  public final PatchGroup group() {
    return declaration.group;
  }

  final Declaration declaration() {
    return declaration;
  }

  final List<Change> changes() {
    return changes;
  }
}
