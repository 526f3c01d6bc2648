package dev.crossfade.agent;

import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Applies {@link Change#extending}. */
final class SuperclassReplacer extends ClassVisitor {
  private final String present;
  private final String wanted;

  private SuperclassReplacer(ClassWriter writer, String present, String wanted) {
    super(Opcodes.ASM9, writer);
    this.present = present;
    this.wanted = wanted;
  }

  static byte[] of(byte[] classFile, String superclass) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(0);
    reader.accept(new SuperclassReplacer(writer, reader.getSuperName(), superclass), 0);
    return writer.toByteArray();
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    super.visit(version, access, name, signature, wanted, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] thrown) {
    return new MethodVisitor(
        Opcodes.ASM9, super.visitMethod(access, name, descriptor, signature, thrown)) {
      @Override
      public void visitTypeInsn(int opcode, String type) {
        // Its constructor's call would pass for a call of super.
        if (opcode == Opcodes.NEW && type.equals(present)) {
          throw new PatchException("a class that creates " + present + " must keep extending it");
        }
        super.visitTypeInsn(opcode, type);
      }

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String method, String type, boolean ofInterface) {
        boolean ofSuper = opcode == Opcodes.INVOKESPECIAL && owner.equals(present);
        super.visitMethodInsn(opcode, ofSuper ? wanted : owner, method, type, ofInterface);
      }
    };
  }
}
