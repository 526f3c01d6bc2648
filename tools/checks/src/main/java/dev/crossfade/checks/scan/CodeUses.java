package dev.crossfade.checks.scan;

import dev.crossfade.checks.scan.Use.Kind;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Collects what the instructions and signatures of a class make the JVM resolve. */
final class CodeUses extends MethodVisitor {
  /** In the order of the opcodes from {@code GETSTATIC}. */
  private static final Kind[] OF_FIELD_OPCODE = {
    Kind.GET_STATIC, Kind.PUT_STATIC, Kind.GET, Kind.PUT
  };

  /** In the order of the kinds of method handles, from 1. */
  private static final int[] OPCODE_OF_HANDLE = {
    Opcodes.GETFIELD,
    Opcodes.GETSTATIC,
    Opcodes.PUTFIELD,
    Opcodes.PUTSTATIC,
    Opcodes.INVOKEVIRTUAL,
    Opcodes.INVOKESTATIC,
    Opcodes.INVOKESPECIAL,
    Opcodes.INVOKESPECIAL,
    Opcodes.INVOKEINTERFACE
  };

  private final Predicate<String> isWanted;
  private final Set<Use> uses = new HashSet<>();

  private CodeUses(Predicate<String> isWanted) {
    super(Opcodes.ASM9);
    this.isWanted = isWanted;
  }

  /** The uses of those classes that matter. */
  static Set<Use> in(byte[] classFile, Predicate<String> isWanted) {
    CodeUses code = new CodeUses(isWanted);
    ClassOutline.readerOf(classFile)
        .accept(
            new ClassVisitor(Opcodes.ASM9) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String type, String signature, String[] thrown) {
                code.add(Kind.SIGNATURE, Type.getMethodType(type));
                return code;
              }

              @Override
              public @Nullable FieldVisitor visitField(
                  int access, String name, String type, String signature, Object value) {
                code.add(Kind.SIGNATURE, Type.getType(type));
                return null;
              }
            },
            ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return code.uses;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String type, boolean ofInterface) {
    if (owner.startsWith("[")) {
      mention(Type.getType(owner));
    } else if (isWanted.test(owner)) {
      Kind kind = opcode == Opcodes.INVOKESTATIC ? Kind.CALL_STATIC : Kind.CALL;
      uses.add(new Use(kind, owner, name + type, ofInterface));
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String type) {
    if (isWanted.test(owner)) {
      uses.add(
          new Use(OF_FIELD_OPCODE[opcode - Opcodes.GETSTATIC], owner, name + ":" + type, false));
    }
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    if (opcode != Opcodes.NEW) {
      mention(Type.getObjectType(type));
    } else if (isWanted.test(type)) {
      uses.add(new Use(Kind.INSTANTIATE, type));
    }
  }

  @Override
  public void visitMultiANewArrayInsn(String type, int dimensions) {
    mention(Type.getType(type));
  }

  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String caught) {
    if (caught != null) {
      mention(Type.getObjectType(caught));
    }
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String type, Handle bootstrap, Object... arguments) {
    mention(Type.getMethodType(type));
    visitLdcInsn(bootstrap);
    for (Object argument : arguments) {
      visitLdcInsn(argument);
    }
  }

  @Override
  public void visitLdcInsn(Object constant) {
    if (constant instanceof Type) {
      mention((Type) constant);
    } else if (constant instanceof Handle) {
      Handle handle = (Handle) constant;
      int opcode = OPCODE_OF_HANDLE[handle.getTag() - 1];
      if (opcode <= Opcodes.PUTFIELD) {
        visitFieldInsn(opcode, handle.getOwner(), handle.getName(), handle.getDesc());
      } else {
        visitMethodInsn(
            opcode, handle.getOwner(), handle.getName(), handle.getDesc(), handle.isInterface());
      }
    }
  }

  private void mention(Type type) {
    add(Kind.MENTION, type);
  }

  private void add(Kind kind, Type type) {
    if (type.getSort() == Type.METHOD) {
      for (Type parameter : type.getArgumentTypes()) {
        add(kind, parameter);
      }
      add(kind, type.getReturnType());
    } else if (type.getSort() == Type.ARRAY) {
      add(kind, type.getElementType());
    } else if (type.getSort() == Type.OBJECT && isWanted.test(type.getInternalName())) {
      uses.add(new Use(kind, type.getInternalName()));
    }
  }
}
