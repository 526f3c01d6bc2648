package dev.crossfade.agent;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The cure for one fault. It must not mention a Hadoop type outside its advice. */
public abstract class Patch {
  private final String id;
  private final List<Change> changes;

  protected Patch(String id, Change... changes) {
    this.id = id;
    this.changes = Collections.unmodifiableList(Arrays.asList(changes));
  }

  public final String id() {
    return id;
  }

  final List<Change> changes() {
    return changes;
  }
}
