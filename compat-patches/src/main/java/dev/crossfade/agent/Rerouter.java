package dev.crossfade.agent;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Applies a {@link Reroute}. */
final class Rerouter extends MethodVisitor {
  private static final String CONSTRUCTOR = "<init>";

  private final String callee;
  private final Helper standIn;

  private Rerouter(MethodVisitor next, String callee, Helper standIn) {
    super(Opcodes.ASM9, next);
    this.callee = callee;
    this.standIn = standIn;
  }

  static byte[] apply(Change change, byte[] classFile) {
    String callee = requireNonNull(change.method);
    Helper standIn = standInFor(Reroute.nameIn(callee), change.source);
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(classFile)
        .accept(
            new ClassVisitor(Opcodes.ASM9, writer) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String descriptor, String signature, String[] thrown) {
                MethodVisitor code = super.visitMethod(access, name, descriptor, signature, thrown);
                // An earlier stand-in is ours, and means the call that it makes.
                return name.startsWith("crossfade$") ? code : new Rerouter(code, callee, standIn);
              }
            },
            0);
    return HelperInliner.helpersInto(writer.toByteArray(), change.type);
  }

  private static Helper standInFor(String method, String standIns) {
    String wanted = method.equals(CONSTRUCTOR) ? "create" : method;
    List<Helper> found = new ArrayList<>();
    for (Helper candidate : Helper.methodsOf(standIns)) {
      if (candidate.name.equals(wanted)) {
        found.add(candidate);
      }
    }
    if (found.size() != 1) {
      throw new PatchException(standIns + " must have one method named " + wanted);
    }
    return found.get(0);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean ofInterface) {
    boolean constructs = name.equals(CONSTRUCTOR);
    int receivers = opcode == Opcodes.INVOKESTATIC || constructs ? 0 : 1;
    if (!(owner + "." + name + descriptor).startsWith(callee)
        || receivers + Type.getArgumentCount(descriptor)
            != Type.getArgumentCount(standIn.descriptor)) {
      super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
      return;
    }
    super.visitMethodInsn(
        Opcodes.INVOKESTATIC, standIn.owner, standIn.name, standIn.descriptor, false);
    if (standIn.descriptor.endsWith(")Ljava/lang/Object;")) {
      visitTypeInsn(
          Opcodes.CHECKCAST, constructs ? owner : Type.getReturnType(descriptor).getInternalName());
    }
    if (constructs) {
      // Drops the two references to the blank object that lie below the result.
      visitInsn(Opcodes.DUP_X2);
      visitInsn(Opcodes.POP);
      visitInsn(Opcodes.POP2);
    }
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    super.visitMaxs(stack + 2, locals);
  }
}
