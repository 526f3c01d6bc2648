package dev.crossfade.agent;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** What a {@link Restored} method becomes in the patched class. */
final class RestoredMember {
  final Helper source;
  final int access;
  final String name;
  final String descriptor;
  final String @Nullable [] thrown;

  private RestoredMember(
      Helper source, int access, String name, String descriptor, String @Nullable [] thrown) {
    this.source = source;
    this.access = Opcodes.ACC_PUBLIC | access;
    this.name = name;
    this.descriptor = descriptor;
    this.thrown = thrown;
  }

  /** The member that an annotation asks for, if it asks for one. */
  static Optional<RestoredMember> marked(
      String mark, Helper source, int modifiers, String @Nullable [] thrown) {
    int varargs = modifiers & Opcodes.ACC_VARARGS;
    if (mark.equals(Type.getDescriptor(Restored.Instance.class))) {
      // The code stays as it is: the first parameter is already in the slot of "this".
      return Optional.of(
          new RestoredMember(
              source, varargs, source.ownName(), source.instanceDescriptor(), thrown));
    }
    if (mark.equals(Type.getDescriptor(Restored.Static.class))) {
      return Optional.of(
          new RestoredMember(
              source, Opcodes.ACC_STATIC | varargs, source.name, source.descriptor, thrown));
    }
    if (mark.equals(Type.getDescriptor(Restored.Constant.class))) {
      return Optional.of(
          new RestoredMember(
              source,
              Opcodes.ACC_STATIC | Opcodes.ACC_FINAL,
              source.name.toUpperCase(Locale.ROOT),
              Type.getReturnType(source.descriptor).getDescriptor(),
              null));
    }
    return Optional.empty();
  }

  boolean isConstant() {
    return !descriptor.startsWith("(");
  }

  /** The classes in its signature. */
  Stream<String> types() {
    return Stream.concat(
            Stream.of(Type.getReturnType(source.descriptor)),
            Stream.of(Type.getArgumentTypes(source.descriptor)))
        .map(type -> type.getSort() == Type.ARRAY ? type.getElementType() : type)
        .filter(type -> type.getSort() == Type.OBJECT)
        .map(Type::getInternalName);
  }
}
