package dev.crossfade.agent;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.ByteCodeElement;
import net.bytebuddy.description.type.TypeDefinition;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/**
 * Checks that all which advice and its helpers call exists in the Hadoop at hand. A vendor's build
 * may differ, and must fail the patch rather than some later call.
 */
final class LinkageCheck extends MethodVisitor {
  private final TypePool types;
  private final String target;
  private final Set<String> seen = new HashSet<>();

  LinkageCheck(TypePool types, String target) {
    super(Opcodes.ASM9);
    this.types = types;
    this.target = target;
  }

  void checkCodeOf(String advice) {
    checkMethodsOf(advice, false);
  }

  /**
   * The agent defines an added class while it patches another, and a supertype that loads then
   * would miss its own patches.
   */
  void checkTemplate(String template) {
    TypeDescription type = types.describe(template.replace('/', '.')).resolve();
    List<TypeDefinition> supertypes = new ArrayList<>(type.getInterfaces());
    supertypes.add(type.getSuperClass());
    for (TypeDefinition supertype : supertypes) {
      if (ClassFiles.isHadoops(supertype.asErasure().getInternalName())) {
        throw new PatchException("an added class cannot extend " + supertype);
      }
    }
    checkMethodsOf(template, true);
  }

  private void checkMethodsOf(String type, boolean evenOfInstances) {
    Helper.visit(
        type,
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return evenOfInstances || (access & Opcodes.ACC_STATIC) != 0 ? LinkageCheck.this : null;
          }
        },
        0);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean ofInterface) {
    if (!seen.add(owner + "." + name + descriptor)) {
      return;
    }
    if (!Helper.isOurs(owner)) {
      require(owner, name, descriptor, ofInterface);
      return;
    }
    if (opcode != Opcodes.INVOKESTATIC) {
      throw new PatchException("advice cannot use an instance of " + owner);
    }
    check(Helper.method(owner, name, descriptor));
  }

  void check(Helper helper) {
    helper.visitCode(this);
    if (helper.isStandIn()) {
      require(target, helper.ownName(), helper.ownDescriptor(), false);
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    if (!Helper.isOurs(owner)) {
      require(owner, name, descriptor, null);
    }
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    // A lambda's body is a method of the class that it is written in, which only a template keeps.
    for (Object argument : arguments) {
      if (argument instanceof Handle && !AddedClasses.has(((Handle) argument).getOwner())) {
        throw new PatchException("only an added class can use lambdas, and only its own");
      }
    }
  }

  private void require(
      String owner, String name, String descriptor, @Nullable Boolean ofInterface) {
    if (owner.startsWith("java/") || owner.startsWith("[") || AddedClasses.has(owner)) {
      return;
    }
    TypeDescription type = types.describe(owner.replace('/', '.')).resolve();
    if ((ofInterface != null && ofInterface != type.isInterface())
        || !has(type, name + descriptor)) {
      throw new PatchException(type.getName() + " has no " + name + descriptor);
    }
  }

  private static boolean has(TypeDescription type, String member) {
    List<ByteCodeElement> members = new ArrayList<>(type.getDeclaredMethods());
    members.addAll(type.getDeclaredFields());
    TypeDefinition parent = type.getSuperClass();
    return members.stream()
            .anyMatch(own -> member.equals(own.getInternalName() + own.getDescriptor()))
        || (parent != null && has(parent.asErasure(), member))
        || type.getInterfaces().asErasures().stream().anyMatch(other -> has(other, member));
  }
}
