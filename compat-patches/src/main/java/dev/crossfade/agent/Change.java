package dev.crossfade.agent;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Advice for one method of Hadoop, or new members for one class, with the conditions under which a
 * Hadoop needs them. Class names are given without {@code org.apache.hadoop.}.
 */
public final class Change {
  final String type;

  /** Null if the change adds members. */
  final @Nullable String method;

  final Class<?> advice;
  final Set<ProcessType> processes = EnumSet.allOf(ProcessType.class);
  private final List<ClassCondition> conditions = new ArrayList<>();
  private final List<ClassCondition> assumptions = new ArrayList<>();

  /**
   * A change for every JVM. Where its conditions hold and the class is missing, its patch fails.
   *
   * @param method a name with the simple names of its parameters: {@code getInt(String,int)}
   */
  public Change(String type, String method, Class<?> advice) {
    this(advice, type, method);
  }

  private Change(Class<?> advice, String type, @Nullable String method) {
    this.type = internalName(type);
    this.method = method;
    this.advice = advice;
  }

  /** Gives the class, if this JVM has it, those of the {@link Restored} members that it lacks. */
  public static Change restoring(String type, Class<?> members) {
    return new Change(members, type, null).when(type);
  }

  private static String internalName(String type) {
    return (type.startsWith("org.") || type.startsWith("com.") ? "" : "org/apache/hadoop/")
        + type.replace('.', '/');
  }

  public Change in(ProcessType... only) {
    processes.retainAll(Arrays.asList(only));
    return this;
  }

  /** Needed only if Hadoop has this class, and its class file holds these names. */
  public Change when(String landmark, String... names) {
    conditions.add(new ClassCondition(internalName(landmark), names, true));
    return this;
  }

  /** Not needed if Hadoop has this class, and its class file holds these names. */
  public Change unless(String landmark, String... names) {
    conditions.add(new ClassCondition(internalName(landmark), names, false));
    return this;
  }

  /** Fails without these names, which the advice reaches by reflection. */
  public Change assuming(String landmark, String... names) {
    assumptions.add(new ClassCondition(internalName(landmark), names, true));
    return this;
  }

  /** A client may embed any daemon whose jar it has. */
  boolean runsIn(ProcessType process, ClassFiles hadoop) {
    if (process != ProcessType.CLIENT) {
      return processes.contains(process)
          && (processes.contains(ProcessType.CLIENT) || process.isInstalledIn(hadoop));
    }
    for (ProcessType embedded : processes) {
      if (embedded.isInstalledIn(hadoop)) {
        return true;
      }
    }
    return false;
  }

  boolean isNeededBy(ClassFiles hadoop) {
    for (ClassCondition condition : conditions) {
      if (!condition.holdsIn(hadoop)) {
        return false;
      }
    }
    return true;
  }

  void checkAssumptions(ClassFiles hadoop) {
    for (ClassCondition assumption : assumptions) {
      if (!assumption.holdsIn(hadoop)) {
        throw new PatchException(assumption.type + " lacks one of " + assumption.names);
      }
    }
  }

  private static final class ClassCondition {
    private final String type;
    private final List<String> names;
    private final boolean wanted;

    ClassCondition(String type, String[] names, boolean wanted) {
      this.type = type;
      this.names = Arrays.asList(names);
      this.wanted = wanted;
    }

    boolean holdsIn(ClassFiles hadoop) {
      return wanted == (hadoop.has(type) && (names.isEmpty() || hadoop.mentions(type, names)));
    }
  }
}
