package dev.crossfade.agent;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Advice for one method of Hadoop, new members for one class, or a new class, with the conditions
 * under which a Hadoop needs them. Class names are given without {@code org.apache.hadoop.}.
 */
public final class Change {
  enum Kind {
    ADVICE,
    MEMBERS,
    SUPERCLASS,
    NOT_FINAL,
    /** A class for the patch's own code. */
    ADDED_CLASS,
    /** A class that users' code may ask for at any time. */
    RESTORED_CLASS
  }

  final Kind kind;
  final String type;

  /** Null if the change concerns the whole class. */
  final @Nullable String method;

  /** The internal name of the advice, the members' class, the new superclass or the template. */
  final String source;

  final Set<ProcessType> processes = EnumSet.allOf(ProcessType.class);
  private final List<ClassCondition> conditions = new ArrayList<>();
  private final List<ClassCondition> assumptions = new ArrayList<>();

  /**
   * A change for every JVM. Where its conditions hold and the class is missing, its patch fails.
   *
   * @param method a name with the simple names of its parameters: {@code getInt(String,int)}
   */
  public Change(String type, String method, Class<?> advice) {
    this(Kind.ADVICE, type, method, advice.getName());
  }

  private Change(Kind kind, String type, @Nullable String method, String source) {
    this.kind = kind;
    this.type = internalName(type);
    this.method = method;
    this.source = source.replace('.', '/');
  }

  /** Gives the class, if this JVM has it, those of the {@link Restored} members that it lacks. */
  public static Change restoring(String type, Class<?> members) {
    return new Change(Kind.MEMBERS, type, null, members.getName()).when(type);
  }

  /**
   * Adds a class of ours under a name of Hadoop's, for the code of this patch, which refers to the
   * template. It may have instances, lambdas and static state, but no nested class, and no
   * supertype of Hadoop's.
   *
   * @param template its name below {@code dev.crossfade.patch}. A class literal would load it.
   */
  public static Change adding(String type, String template) {
    return new Change(Kind.ADDED_CLASS, type, null, PatchList.PACKAGE + template).unless(type);
  }

  /** As {@link #adding}, for a class that users' code names. Any copy on the class path wins. */
  public static Change restoringClass(String type, String template) {
    return new Change(Kind.RESTORED_CLASS, type, null, PatchList.PACKAGE + template).unless(type);
  }

  /** Puts a class, with the same constructors, between this one and its present superclass. */
  public static Change extending(String type, String superclass) {
    return new Change(Kind.SUPERCLASS, type, null, internalName(superclass)).when(type);
  }

  /** Lets old code extend the class again, and override the methods of this name. */
  public static Change overridable(String type, String method) {
    return new Change(Kind.NOT_FINAL, type, method, internalName(type)).when(type);
  }

  boolean addsClass() {
    return kind == Kind.ADDED_CLASS || kind == Kind.RESTORED_CLASS;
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
