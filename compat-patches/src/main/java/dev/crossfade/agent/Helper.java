package dev.crossfade.agent;

import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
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
