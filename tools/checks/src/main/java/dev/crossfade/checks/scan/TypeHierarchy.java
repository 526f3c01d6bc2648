package dev.crossfade.checks.scan;

import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A class and its supertypes, in the order in which the JVM looks for a method. */
final class TypeHierarchy {
  /** The class and its superclasses, then all interfaces. Empty if the class is missing. */
  final List<ClassOutline> types = new ArrayList<>();

  /** The class or supertypes that are not there. With any, the class cannot load. */
  final List<String> missing = new ArrayList<>();

  TypeHierarchy(String name, Function<String, @Nullable ClassOutline> outlines) {
    Set<String> seen = new HashSet<>();
    Deque<String> wanted = new ArrayDeque<>(Collections.singleton(name));
    while (!wanted.isEmpty()) {
      String next = wanted.remove();
      if (!seen.add(next)) {
        continue;
      }
      ClassOutline outline = outlines.apply(next);
      if (outline == null) {
        missing.add(next);
        continue;
      }
      types.add(outline);
      if (outline.superclass != null) {
        wanted.addFirst(outline.superclass);
      }
      wanted.addAll(outline.interfaces);
    }
  }

  ClassOutline self() {
    return types.get(0);
  }

  boolean includes(String name) {
    return types.stream().anyMatch(type -> type.name.equals(name));
  }

  /** Constructors, and the static and private methods of interfaces, are not inherited. */
  @Nullable ClassOutline declarerOf(String member) {
    for (ClassOutline type : types) {
      Integer access = type.members.get(member);
      if (access != null && (type == self() || isInherited(type, member, access))) {
        return type;
      }
    }
    return null;
  }

  private static boolean isInherited(ClassOutline from, String member, int access) {
    return !member.startsWith("<")
        && !(from.isInterface() && Signatures.isMethod(member) && !isVirtual(member, access));
  }

  static boolean isVirtual(String member, int access) {
    return (access & (Modifier.STATIC | Modifier.PRIVATE)) == 0
        && !member.startsWith("<")
        && Signatures.isMethod(member);
  }

  /** The type whose abstract method a call would reach, if there is no body for it. */
  @Nullable ClassOutline leavingAbstract(String method) {
    ClassOutline found = null;
    for (ClassOutline type : types) {
      Integer access = type.members.get(method);
      if (access == null || !isVirtual(method, access)) {
        continue;
      }
      if (!Modifier.isAbstract(access)) {
        return null;
      }
      if (!type.isInterface()) {
        return type;
      }
      found = found == null ? type : found;
    }
    return found;
  }

  /** The superclass that forbids the class to declare this method. */
  @Nullable ClassOutline makingFinal(String method) {
    for (ClassOutline type : types.subList(1, types.size())) {
      int access = type.members.getOrDefault(method, 0);
      boolean seen =
          (access & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0 || type.sharesPackageWith(self());
      if (Modifier.isFinal(access) && isVirtual(method, access) && seen) {
        return type;
      }
    }
    return null;
  }
}
