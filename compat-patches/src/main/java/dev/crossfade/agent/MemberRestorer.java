package dev.crossfade.agent;

import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Adds {@link Restored} members to a class. */
final class MemberRestorer extends MemberAddingVisitor {
  private static final String INITIALIZER = "<clinit>";

  private final String target;
  private final ClassFiles hadoop;
  private final LinkageCheck linkage;
  private final List<RestoredMember> members;

  private MemberRestorer(
      ClassWriter writer, Change change, ClassFiles hadoop, LinkageCheck linkage) {
    super(writer);
    this.target = change.type;
    this.hadoop = hadoop;
    this.linkage = linkage;
    this.members = membersIn(Type.getInternalName(change.advice));
  }

  static byte[] of(Change change, ClassFiles hadoop, LinkageCheck linkage, byte[] classFile) {
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(classFile).accept(new MemberRestorer(writer, change, hadoop, linkage), 0);
    return writer.toByteArray();
  }

  private static List<RestoredMember> membersIn(String owner) {
    List<RestoredMember> members = new ArrayList<>();
    Helper.visit(
        owner,
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return new MethodVisitor(Opcodes.ASM9) {
              @Override
              public @Nullable AnnotationVisitor visitAnnotation(String mark, boolean visible) {
                RestoredMember.marked(mark, new Helper(owner, name, descriptor), access, thrown)
                    .ifPresent(members::add);
                return null;
              }
            };
          }
        });
    return members;
  }

  @Override
  MethodVisitor edit(String method, MethodVisitor next) {
    return method.equals(INITIALIZER) ? new Initializer(next) : next;
  }

  @Override
  public void visitEnd() {
    if (!present.contains(INITIALIZER + "()V") && !missingConstants().isEmpty()) {
      MethodVisitor code = visitMethod(Opcodes.ACC_STATIC, INITIALIZER, "()V", null, null);
      code.visitCode();
      code.visitInsn(Opcodes.RETURN);
      code.visitMaxs(0, 0);
      code.visitEnd();
    }
    for (RestoredMember member : members) {
      if (isMissing(member)) {
        add(member);
      }
    }
    super.visitEnd();
  }

  /** A type that cannot load would break reflection on the whole class. */
  private boolean isMissing(RestoredMember member) {
    return !present.contains(member.name + member.descriptor)
        && member.types().allMatch(type -> type.startsWith("java/") || hadoop.has(type));
  }

  /** A class file lists its fields before its methods, so all are known by the initializer. */
  private List<RestoredMember> missingConstants() {
    List<RestoredMember> constants = new ArrayList<>(members);
    constants.removeIf(member -> !member.isConstant() || !isMissing(member));
    return constants;
  }

  private void add(RestoredMember member) {
    linkage.check(member.source);
    if (member.isConstant()) {
      visitField(member.access, member.name, member.descriptor, null, null);
      return;
    }
    // Tools that read getters must not see two that differ only in their return type.
    String call = member.name + member.descriptor.substring(0, member.descriptor.indexOf(')') + 1);
    boolean isOverload = present.stream().anyMatch(other -> other.startsWith(call));
    int access = member.access | (isOverload ? Opcodes.ACC_BRIDGE | Opcodes.ACC_SYNTHETIC : 0);
    member.source.visitMethod(
        new CodeOnly(visitMethod(access, member.name, member.descriptor, null, member.thrown)));
  }

  /** Sets the new constants before the class's own. */
  private final class Initializer extends MethodVisitor {
    Initializer(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      for (RestoredMember constant : missingConstants()) {
        Helper value = constant.source;
        visitMethodInsn(Opcodes.INVOKESTATIC, value.owner, value.name, value.descriptor, false);
        visitFieldInsn(Opcodes.PUTSTATIC, target, constant.name, constant.descriptor);
      }
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(Math.max(stack, 2), locals);
    }
  }

  /** Drops the annotations, which come before the code. */
  private static final class CodeOnly extends MethodVisitor {
    private final MethodVisitor next;

    CodeOnly(MethodVisitor next) {
      super(Opcodes.ASM9);
      this.next = next;
    }

    @Override
    public void visitCode() {
      mv = next;
      super.visitCode();
    }
  }
}
