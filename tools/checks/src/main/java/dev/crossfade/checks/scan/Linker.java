package dev.crossfade.checks.scan;

import dev.crossfade.checks.scan.Use.Kind;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Applies the JVM's rules of linking (JVMS 5.3.5, 5.4.3 and 5.4.4) on one class path. */
final class Linker {
  private final Function<String, @Nullable ClassOutline> outlines;
  private final Map<String, TypeHierarchy> hierarchies = new ConcurrentHashMap<>();

  /** Whether the first class and the second are in different loaders, and so in two packages. */
  private final BiPredicate<String, String> apart;

  /**
   * Whether a missing class was there before. The user may have left the others out of the scan.
   */
  private final Predicate<String> wasThere;

  Linker(
      Function<String, @Nullable ClassOutline> outlines,
      BiPredicate<String, String> apart,
      Predicate<String> wasThere) {
    this.wasThere = wasThere;
    this.outlines = outlines;
    this.apart = apart;
  }

  /** The same class path with other forms of some classes. */
  Linker with(Function<String, @Nullable ClassOutline> replaced) {
    return new Linker(
        name -> {
          ClassOutline outline = replaced.apply(name);
          return outline == null ? outlines.apply(name) : outline;
        },
        apart,
        wasThere);
  }

  TypeHierarchy hierarchyOf(String name) {
    TypeHierarchy known = hierarchies.get(name);
    return known != null
        ? known
        : hierarchies.computeIfAbsent(name, n -> new TypeHierarchy(n, outlines));
  }

  /** What a class needs in order to load. */
  static Set<Use> supertypesOf(ClassOutline type) {
    Set<Use> uses = new HashSet<>();
    if (type.superclass != null) {
      uses.add(new Use(Kind.EXTEND, type.superclass));
    }
    type.interfaces.forEach(name -> uses.add(new Use(Kind.IMPLEMENT, name)));
    return uses;
  }

  /** What a class needs of its supertypes, apart from what its code asks. */
  Set<Use> declarationsOf(ClassOutline type) {
    Set<Use> uses = supertypesOf(type);
    for (ClassOutline supertype : hierarchyOf(type.name).types) {
      supertype.members.forEach(
          (member, access) -> {
            if (Modifier.isAbstract(access) && !Modifier.isAbstract(type.access)) {
              uses.add(new Use(Kind.INHERIT, type.name, member, false));
            } else if (Modifier.isFinal(access)
                && !supertype.name.equals(type.name)
                && TypeHierarchy.isVirtual(
                    member, type.members.getOrDefault(member, Modifier.STATIC))) {
              uses.add(new Use(Kind.DECLARE, type.name, member, false));
            }
          });
    }
    return uses;
  }

  /** Null if the use links. */
  @Nullable Fault faultOf(ClassOutline caller, Use use) {
    TypeHierarchy owner = hierarchyOf(use.owner);
    if (owner.types.isEmpty()) {
      return Fault.missingClass(use.owner);
    }
    if (use.kind == Kind.SIGNATURE) {
      return null;
    }
    Fault fault = faultOfClass(caller, use, owner.self());
    return fault != null || use.member.isEmpty() ? fault : faultOfMember(caller, use, owner);
  }

  private @Nullable Fault faultOfClass(ClassOutline caller, Use use, ClassOutline owner) {
    if (!Modifier.isPublic(owner.access) && !inOnePackage(caller, owner)) {
      String problem =
          caller.sharesPackageWith(owner)
              ? "is not public, and 'hadoop jar' loads its caller apart from it"
              : "is not public";
      return new Fault(owner.name, "", problem, IllegalAccessError.class);
    }
    boolean call = use.kind == Kind.CALL || use.kind == Kind.CALL_STATIC;
    boolean wantsInterface = call ? use.ofInterface : use.kind == Kind.IMPLEMENT;
    if ((call || use.kind == Kind.EXTEND || wantsInterface)
        && wantsInterface != owner.isInterface()) {
      String problem = wantsInterface ? "is now a class" : "is now an interface";
      return new Fault(owner.name, "", problem, IncompatibleClassChangeError.class);
    }
    return faultOfModifiers(use, owner);
  }

  private static @Nullable Fault faultOfModifiers(Use use, ClassOutline owner) {
    if (use.kind == Kind.EXTEND && Modifier.isFinal(owner.access)) {
      return new Fault(owner.name, "", "is now final", IncompatibleClassChangeError.class);
    }
    if (use.kind == Kind.INSTANTIATE && Modifier.isAbstract(owner.access) && !owner.isInterface()) {
      return new Fault(owner.name, "", "is now abstract", InstantiationError.class);
    }
    return null;
  }

  private @Nullable Fault faultOfMember(ClassOutline caller, Use use, TypeHierarchy owner) {
    if (use.kind == Kind.DECLARE) {
      ClassOutline declarer = owner.makingFinal(use.member);
      return declarer == null
          ? null
          : new Fault(
              declarer.name, use.member, "is now final", IncompatibleClassChangeError.class);
    }
    if (use.kind == Kind.INHERIT) {
      ClassOutline declarer = owner.missing.isEmpty() ? owner.leavingAbstract(use.member) : null;
      return declarer == null
          ? null
          : new Fault(declarer.name, use.member, "is not implemented", AbstractMethodError.class);
    }
    ClassOutline declarer = owner.declarerOf(use.member);
    if (declarer != null) {
      return faultOfAccess(caller, use, declarer);
    }
    return owner.missing.stream()
        .filter(wasThere)
        .findFirst()
        .map(Fault::missingClass)
        .orElseGet(() -> Fault.missingMember(use.owner, use.member, newTypeOf(use.member, owner)));
  }

  private static Optional<String> newTypeOf(String member, TypeHierarchy owner) {
    String start = Signatures.withoutType(member);
    return owner.types.stream()
        .flatMap(type -> type.members.keySet().stream().sorted())
        .filter(other -> other.startsWith(start) && !other.startsWith("<") && !other.equals(member))
        .findFirst()
        .map(Signatures::typeOf);
  }

  private @Nullable Fault faultOfAccess(ClassOutline caller, Use use, ClassOutline declarer) {
    int access = declarer.accessOf(use.member);
    if (Modifier.isStatic(access) != use.kind.isStatic()) {
      String problem = use.kind.isStatic() ? "is no longer static" : "is now static";
      return new Fault(declarer.name, use.member, problem, IncompatibleClassChangeError.class);
    }
    if (caller.name.equals(declarer.name)) {
      return null;
    }
    if (!isVisible(caller, declarer, access)) {
      String level = Modifier.toString(access & (Modifier.PRIVATE | Modifier.PROTECTED));
      String problem = "is " + (level.isEmpty() ? "package-private" : level);
      return new Fault(declarer.name, use.member, problem, IllegalAccessError.class);
    }
    boolean writes = use.kind == Kind.PUT || use.kind == Kind.PUT_STATIC;
    return writes && Modifier.isFinal(access)
        ? new Fault(declarer.name, use.member, "is now final", IllegalAccessError.class)
        : null;
  }

  /** A nestmate's private member fails on both runtimes alike, and so is never reported. */
  private boolean isVisible(ClassOutline caller, ClassOutline declarer, int access) {
    return Modifier.isPublic(access)
        || (!Modifier.isPrivate(access) && inOnePackage(caller, declarer))
        || (Modifier.isProtected(access) && hierarchyOf(caller.name).includes(declarer.name));
  }

  private boolean inOnePackage(ClassOutline caller, ClassOutline other) {
    return caller.sharesPackageWith(other) && !apart.test(caller.name, other.name);
  }
}
