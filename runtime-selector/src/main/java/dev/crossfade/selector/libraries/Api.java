package dev.crossfade.selector.libraries;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.libraries.ClassFile.Member;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The fields and methods that the classes of some jars offer to other code. */
final class Api {
  private static final int SYNTHETIC = 0x1000;
  private static final Pattern INTERNAL = Pattern.compile("/(internal|shaded)/");

  private final JarSet jars;
  private final Map<String, Set<String>> signaturesByClass = new HashMap<>();

  Api(JarSet jars) {
    this.jars = jars;
  }

  static boolean isOffered(ClassFile type) {
    return Modifier.isPublic(type.access()) && !INTERNAL.matcher(type.name()).find();
  }

  /** What the class itself declares for others. */
  static List<Member> offeredBy(ClassFile type) {
    return !isOffered(type)
        ? Collections.emptyList()
        : type.declarations().stream()
            .filter(member -> (member.access & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
            .filter(member -> (member.access & SYNTHETIC) == 0)
            .collect(toList());
  }

  /** Whether the member's owner has it here, or inherits it from a class of these jars. */
  boolean has(Member member) {
    return signaturesOf(member.owner).contains(member.signature());
  }

  private Set<String> signaturesOf(String name) {
    Set<String> known = signaturesByClass.get(name);
    if (known != null) {
      return known;
    }
    Set<String> signatures = new HashSet<>();
    signaturesByClass.put(name, signatures);
    jars.classFile(name)
        .ifPresent(
            type -> {
              type.declarations().stream()
                  .filter(member -> (member.access & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                  .forEach(member -> signatures.add(member.signature()));
              type.supertypes().forEach(supertype -> signatures.addAll(signaturesOf(supertype)));
            });
    return signatures;
  }
}
