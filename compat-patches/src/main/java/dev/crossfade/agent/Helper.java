package dev.crossfade.agent;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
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
  final int access;
  final String @Nullable [] thrown;

  /** The descriptors of a method's annotations. */
  private final Set<String> marks = new HashSet<>();

  /** The value of its {@link Restored.Constant}. */
  private String constantName = "";

  Helper(String owner, String name, String descriptor, int access, String @Nullable [] thrown) {
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
    this.access = access;
    this.thrown = thrown;
  }

  static boolean isOurs(String type) {
    return type.startsWith("dev/crossfade/");
  }

  /** A class of ours, in which each template has the name of the class that it becomes. */
  static byte[] classFileOf(String type) {
    return AddedClasses.renamedIn(OURS.read(type));
  }

  static void visit(String type, ClassVisitor visitor, int skipped) {
    new ClassReader(classFileOf(type)).accept(visitor, ClassReader.SKIP_DEBUG | skipped);
  }

  static List<Helper> methodsOf(String owner) {
    List<Helper> methods = new ArrayList<>();
    visit(
        owner,
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            Helper method = new Helper(owner, name, descriptor, access, thrown);
            methods.add(method);
            return new MethodVisitor(Opcodes.ASM9) {
              @Override
              public AnnotationVisitor visitAnnotation(String mark, boolean visible) {
                method.marks.add(mark);
                return new AnnotationVisitor(Opcodes.ASM9) {
                  @Override
                  public void visit(String element, Object value) {
                    method.constantName = value.toString();
                  }
                };
              }
            };
          }
        },
        ClassReader.SKIP_CODE);
    return methods;
  }

  static Helper method(String owner, String name, String descriptor) {
    for (Helper method : methodsOf(owner)) {
      if (method.name.equals(name) && method.descriptor.equals(descriptor)) {
        return method;
      }
    }
    throw new PatchException(owner + " does not declare " + name + descriptor);
  }

  boolean isMarked(Class<?> annotation) {
    return marks.contains(Type.getDescriptor(annotation));
  }

  /**
   * A native method has no body to copy. It stands for the patched class's own, private, method.
   */
  boolean isStandIn() {
    return (access & Opcodes.ACC_NATIVE) != 0;
  }

  /** Whether its first parameter is {@code this}, and so already in the slot for that. */
  boolean takesThis() {
    return isMarked(Restored.Own.class) || isMarked(Restored.Instance.class);
  }

  /** The name of the patched class's member that it stands for, or becomes. */
  String ownName() {
    if (isMarked(Restored.Constant.class)) {
      return constantName.isEmpty() ? name.toUpperCase(Locale.ROOT) : constantName;
    }
    return takesThis() && name.equals(Restored.CONSTRUCTOR) ? "<init>" : name;
  }

  /** The descriptor of that member. */
  String ownDescriptor() {
    if (isMarked(Restored.Constant.class)) {
      return Type.getReturnType(descriptor).getDescriptor();
    }
    return takesThis() ? "(" + descriptor.substring(descriptor.indexOf(';') + 1) : descriptor;
  }

  /** Shows the method's code to the visitor. */
  void visitCode(MethodVisitor code) {
    visit(
        owner,
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String method, String type, String signature, String[] thrown) {
            if (method.equals("<clinit>")) {
              throw new PatchException(owner + " has a static initializer, which would not run");
            }
            return method.equals(name) && type.equals(descriptor) ? code : null;
          }
        },
        0);
  }

  /** Its name in the patched class, as stack traces show it. */
  String copyName() {
    return "crossfade$" + owner.substring(owner.lastIndexOf('/') + 1) + "$" + name;
  }
}
