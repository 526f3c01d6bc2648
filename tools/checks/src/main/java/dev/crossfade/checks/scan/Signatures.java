package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;
import net.bytebuddy.jar.asm.Type;

/** Spells the JVM's names as Java does. A member is as in {@link ClassOutline#members}. */
final class Signatures {
  private Signatures() {}

  static boolean isMethod(String member) {
    return member.indexOf('(') >= 0;
  }

  /** The member up to its type: {@code name(I)} or {@code name:}. */
  static String withoutType(String member) {
    return member.substring(0, member.lastIndexOf(isMethod(member) ? ')' : ':') + 1);
  }

  /** A field's type, or a method's return type. */
  static String typeOf(String member) {
    return Type.getType(member.substring(withoutType(member).length())).getClassName();
  }

  static String dotted(String name) {
    return name.replace('/', '.');
  }

  /** {@code a.Owner}, {@code a.Owner.field}, {@code a.Owner.run(Path, int)} or {@code new ...}. */
  static String of(String owner, String member) {
    if (!isMethod(member)) {
      return dotted(owner) + (member.isEmpty() ? "" : "." + member.split(":", -1)[0]);
    }
    int open = member.indexOf('(');
    String parameters =
        Stream.of(Type.getArgumentTypes(member.substring(open)))
            .map(type -> type.getClassName().replaceFirst(".*\\.", ""))
            .collect(joining(", ", "(", ")"));
    return member.startsWith("<")
        ? "new " + dotted(owner) + parameters
        : dotted(owner) + "." + member.substring(0, open) + parameters;
  }
}
