package dev.crossfade.checks.scan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** What linking sees of a class: its supertypes, its members and their modifiers. */
final class ClassOutline {
  private static final int MAGIC = 0xcafebabe;

  final String name;
  final int access;
  final @Nullable String superclass;
  final List<String> interfaces;

  /** Modifiers, by {@code name(I)V} for a method and {@code name:I} for a field. */
  final Map<String, Integer> members = new HashMap<>();

  private ClassOutline(ClassReader reader) {
    name = reader.getClassName();
    access = reader.getAccess();
    superclass = reader.getSuperName();
    interfaces = Arrays.asList(reader.getInterfaces());
  }

  private ClassOutline(ClassOutline original, UnaryOperator<String> rename) {
    name = rename.apply(original.name);
    access = original.access;
    superclass = original.superclass == null ? null : rename.apply(original.superclass);
    interfaces = original.interfaces.stream().map(rename).collect(toList());
    original.members.forEach((member, modifiers) -> members.put(rename.apply(member), modifiers));
  }

  /** The function is given names of classes, and members with their descriptors. */
  ClassOutline renamed(UnaryOperator<String> rename) {
    return new ClassOutline(this, rename);
  }

  /** Takes the class files of any Java, as what is read here has not changed. */
  static ClassReader readerOf(byte[] classFile) {
    if (ByteBuffer.wrap(classFile).getInt(0) != MAGIC) {
      throw new IllegalArgumentException("not a class file");
    }
    return OpenedClassReader.of(classFile, true);
  }

  static ClassOutline of(byte[] classFile) {
    ClassReader reader = readerOf(classFile);
    ClassOutline outline = new ClassOutline(reader);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable FieldVisitor visitField(
              int access, String name, String type, String signature, Object value) {
            outline.members.put(name + ":" + type, access);
            return null;
          }

          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] thrown) {
            outline.members.put(name + type, access);
            return null;
          }
        },
        ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
    return outline;
  }

  boolean isInterface() {
    return Modifier.isInterface(access);
  }

  /** The modifiers of a member that it declares. */
  int accessOf(String member) {
    return requireNonNull(members.get(member));
  }

  boolean sharesPackageWith(ClassOutline other) {
    int end = name.lastIndexOf('/');
    return end == other.name.lastIndexOf('/') && name.regionMatches(0, other.name, 0, end);
  }
}
