package dev.crossfade.agent;

import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Copies a class and notes its members, so that a subclass can add those that it lacks. */
abstract class MemberAddingVisitor extends ClassVisitor {
  /** The name and descriptor of each member so far. */
  final Set<String> present = new HashSet<>();

  MemberAddingVisitor(ClassVisitor next) {
    super(Opcodes.ASM9, next);
  }

  /** Returns the visitor for a method's code, which passes it on to the next. */
  abstract MethodVisitor edit(String method, MethodVisitor next);

  @Override
  public final FieldVisitor visitField(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      @Nullable Object value) {
    present.add(name + descriptor);
    return super.visitField(access, name, descriptor, signature, value);
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] thrown) {
    present.add(name + descriptor);
    return edit(name, super.visitMethod(access, name, descriptor, signature, thrown));
  }
}
