package dev.crossfade.agent;

import dev.crossfade.selector.runtime.ReleaseLine;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a patch says of itself. The engine acts on it, and the manual's tables are made from it. */
public final class Declaration {
  final String id;
  final PatchGroup group;
  Set<ReleaseLine> lines = EnumSet.allOf(ReleaseLine.class);
  List<String> dependencies = Collections.emptyList();
  List<String> upstream = Collections.emptyList();

  private Declaration(String id, PatchGroup group) {
    this.id = id;
    this.group = group;
  }

  /** Declares a patch of {@link PatchGroup#FORMATS}. Every Hadoop 3 needs each of those. */
  public static Declaration format(String id) {
    return new Declaration(id, PatchGroup.FORMATS).since(ReleaseLine.V3_3);
  }

  /** Declares a patch of {@link PatchGroup#INTEROP}. */
  public static Declaration interop(String id) {
    return new Declaration(id, PatchGroup.INTEROP);
  }

  /** Declares a patch of {@link PatchGroup#EXTRAS}. */
  public static Declaration extra(String id) {
    return new Declaration(id, PatchGroup.EXTRAS);
  }

  /** Of Apache's release lines, only these need it. By default, all do. */
  public Declaration on(ReleaseLine first, ReleaseLine... others) {
    lines = EnumSet.of(first, others);
    return this;
  }

  /** This release line needs it, and each later one that is tested. */
  public Declaration since(ReleaseLine first) {
    lines = EnumSet.range(first, Collections.max(lines));
    return this;
  }

  /** It is wrong without these patches, so it is off or fails whenever one of them does. */
  public Declaration dependsOn(String... ids) {
    dependencies = Arrays.asList(ids);
    return this;
  }

  /** The changes or reports in Apache's tracker behind the fault. */
  public Declaration upstream(String... ids) {
    upstream = Arrays.asList(ids);
    return this;
  }
}
