package dev.crossfade.agent;

import java.util.ArrayDeque;
import java.util.Deque;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Copies the helpers that woven advice calls into the patched class. They can then use Hadoop's
 * types, whichever class loader holds those.
 */
final class HelperInliner extends MemberAddingVisitor {
  /** The name of a field that every woven class has. */
  static final String MARK = "crossfade$woven";

  private static final int HIDDEN =
      Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;

  /** An interface can have no other kind of field. */
  private static final int OF_INTERFACE =
      Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC;

  private final String target;
  private final boolean isInterface;
  private final Deque<Helper> wanted = new ArrayDeque<>();

  private HelperInliner(ClassWriter writer, String target, boolean isInterface) {
    super(writer);
    this.target = target;
    this.isInterface = isInterface;
  }

  static byte[] helpersInto(byte[] classFile, String type) {
    ClassWriter writer = new ClassWriter(0);
    ClassReader reader = new ClassReader(classFile);
    reader.accept(
        new HelperInliner(writer, type, (reader.getAccess() & Opcodes.ACC_INTERFACE) != 0), 0);
    return writer.toByteArray();
  }

  @Override
  MethodVisitor edit(String method, MethodVisitor next) {
    return new Redirect(next);
  }

  @Override
  public void visitEnd() {
    while (!wanted.isEmpty()) {
      Helper helper = wanted.remove();
      if (present.contains(helper.copyName() + helper.descriptor)) {
        continue;
      }
      if (helper.descriptor.startsWith("(")) {
        int access = HIDDEN | (helper.access & Opcodes.ACC_SYNCHRONIZED);
        helper.visitCode(visitMethod(access, helper.copyName(), helper.descriptor, null, null));
      } else {
        visitField(HIDDEN | Opcodes.ACC_VOLATILE, helper.copyName(), helper.descriptor, null, null);
      }
    }
    if (!present.contains(MARK + "Z")) {
      visitField(isInterface ? OF_INTERFACE : HIDDEN, MARK, "Z", null, null);
    }
    super.visitEnd();
  }

  /** Points uses of our helpers at their copies. */
  private final class Redirect extends MethodVisitor {
    Redirect(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean ofInterface) {
      if (!Helper.isOurs(owner)) {
        super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
        return;
      }
      Helper helper = Helper.method(owner, name, descriptor);
      if (!helper.isStandIn()) {
        super.visitMethodInsn(opcode, target, copy(helper), descriptor, isInterface);
      } else {
        int call = helper.takesThis() ? Opcodes.INVOKESPECIAL : opcode;
        super.visitMethodInsn(call, target, helper.ownName(), helper.ownDescriptor(), isInterface);
      }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (Helper.isOurs(owner)) {
        Helper field = new Helper(owner, name, descriptor, Opcodes.ACC_STATIC, null);
        super.visitFieldInsn(opcode, target, copy(field), descriptor);
      } else {
        super.visitFieldInsn(opcode, owner, name, descriptor);
      }
    }

    private String copy(Helper helper) {
      wanted.add(helper);
      return helper.copyName();
    }
  }
}
