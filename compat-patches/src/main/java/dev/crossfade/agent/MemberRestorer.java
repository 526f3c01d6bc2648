package dev.crossfade.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.ClassReader;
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
  private final List<Helper> members;

  private MemberRestorer(
      ClassWriter writer, Change change, ClassFiles hadoop, LinkageCheck linkage) {
    super(writer);
    this.target = change.type;
    this.hadoop = hadoop;
    this.linkage = linkage;
    this.members = Helper.methodsOf(change.source);
    members.removeIf(
        method ->
            Stream.of(Restored.Instance.class, Restored.Static.class, Restored.Constant.class)
                .noneMatch(method::isMarked));
  }

  static byte[] of(Change change, ClassFiles hadoop, LinkageCheck linkage, byte[] classFile) {
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(classFile).accept(new MemberRestorer(writer, change, hadoop, linkage), 0);
    return writer.toByteArray();
  }

  /** Drops an abstract method to which a member gives a body. */
  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] thrown) {
    boolean replaced =
        (access & Opcodes.ACC_ABSTRACT) != 0
            && members.stream()
                .anyMatch(
                    own -> own.ownName().equals(name) && own.ownDescriptor().equals(descriptor));
    return replaced
        ? new MethodVisitor(Opcodes.ASM9) {}
        : super.visitMethod(access, name, descriptor, signature, thrown);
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
    for (Helper member : members) {
      if (isMissing(member)) {
        add(member);
      }
    }
    super.visitEnd();
  }

  /** A type that cannot load would break reflection on the whole class. */
  private boolean isMissing(Helper member) {
    return !present.contains(member.ownName() + member.ownDescriptor())
        && Stream.concat(
                Stream.of(Type.getReturnType(member.descriptor)),
                Stream.of(Type.getArgumentTypes(member.descriptor)))
            .map(type -> type.getSort() == Type.ARRAY ? type.getElementType() : type)
            .filter(type -> type.getSort() == Type.OBJECT)
            .map(Type::getInternalName)
            .allMatch(
                type -> type.startsWith("java/") || AddedClasses.has(type) || hadoop.has(type));
  }

  /** A class file lists its fields before its methods, so all are known by the initializer. */
  private List<Helper> missingConstants() {
    List<Helper> constants = new ArrayList<>(members);
    constants.removeIf(member -> !member.isMarked(Restored.Constant.class) || !isMissing(member));
    return constants;
  }

  private void add(Helper member) {
    linkage.check(member);
    String name = member.ownName();
    String descriptor = member.ownDescriptor();
    int access = Opcodes.ACC_PUBLIC | (member.takesThis() ? 0 : Opcodes.ACC_STATIC);
    if (member.isMarked(Restored.Constant.class)) {
      visitField(access | Opcodes.ACC_FINAL, name, descriptor, null, null);
      return;
    }
    access |= member.access & Opcodes.ACC_VARARGS;
    // Tools that read getters must not see two that differ only in their return type.
    String call = name + descriptor.substring(0, descriptor.indexOf(')') + 1);
    if (present.stream().anyMatch(other -> other.startsWith(call))) {
      access |= Opcodes.ACC_BRIDGE | Opcodes.ACC_SYNTHETIC;
    }
    member.visitCode(new CodeOnly(visitMethod(access, name, descriptor, null, member.thrown)));
  }

  /** Sets the new constants before the class's own. */
  private final class Initializer extends MethodVisitor {
    Initializer(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      for (Helper value : missingConstants()) {
        visitMethodInsn(Opcodes.INVOKESTATIC, value.owner, value.name, value.descriptor, false);
        visitFieldInsn(Opcodes.PUTSTATIC, target, value.ownName(), value.ownDescriptor());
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
