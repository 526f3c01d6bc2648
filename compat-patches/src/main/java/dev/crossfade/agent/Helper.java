package dev.crossfade.agent;

import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** A static method or field of ours that advice uses, and that is copied along with the advice. */
final class Helper {
  private static final ClassFiles OURS = new ClassFiles(Helper.class.getClassLoader());

  final String owner;
  final String name;
  final String descriptor;

  Helper(String owner, String name, String descriptor) {
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
  }

  static boolean isOurs(String type) {
    return type.startsWith("dev/crossfade/");
  }

  static void visit(String type, ClassVisitor visitor) {
    new ClassReader(OURS.read(type)).accept(visitor, ClassReader.SKIP_DEBUG);
  }

  /**
   * A native method has no body to copy. It stands for the patched class's own, private, method.
   */
  boolean isStandIn() {
    return (visitMethod(null) & Opcodes.ACC_NATIVE) != 0;
  }

  /** Whether it is marked {@link Restored.Own}. */
  boolean isInstanceStandIn() {
    return marks().contains(Type.getDescriptor(Restored.Own.class));
  }

  /** The name of the patched class's member that it stands for, or becomes. */
  String ownName() {
    return name.equals(Restored.CONSTRUCTOR) ? "<init>" : name;
  }

  /** Its descriptor once the first parameter has become {@code this}. */
  String instanceDescriptor() {
    return "(" + descriptor.substring(descriptor.indexOf(';') + 1);
  }

  /** The descriptors of the method's annotations. */
  Set<String> marks() {
    Set<String> marks = new HashSet<>();
    visitMethod(
        new MethodVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable AnnotationVisitor visitAnnotation(String mark, boolean visible) {
            marks.add(mark);
            return null;
          }
        });
    return marks;
  }

  /** Shows the method's code to the visitor, and returns its modifiers. */
  int visitMethod(@Nullable MethodVisitor code) {
    int[] modifiers = {0};
    visit(
        owner,
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String method, String type, String signature, String[] thrown) {
            if (method.equals("<clinit>")) {
              throw new PatchException(owner + " has a static initializer, which would not run");
            }
            if (!method.equals(name) || !type.equals(descriptor)) {
              return null;
            }
            modifiers[0] = access;
            return code;
          }
        });
    return modifiers[0];
  }

  /** Its name in the patched class, as stack traces show it. */
  String copyName() {
    return "crossfade$" + owner.substring(owner.lastIndexOf('/') + 1) + "$" + name;
  }
}
