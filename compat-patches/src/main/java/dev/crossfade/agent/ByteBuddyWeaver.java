package dev.crossfade.agent;

import static java.util.stream.Collectors.joining;
import static net.bytebuddy.matcher.ElementMatchers.is;

import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.pool.TypePool;

/** Applies changes to class files. The result needs no class of ours, so it runs in any loader. */
final class ByteBuddyWeaver {
  private final ClassFiles hadoop;
  private final ClassFileLocator files;
  private final TypePool types;
  private final ByteBuddy byteBuddy =
      new ByteBuddy()
          .with(TypeValidation.DISABLED)
          .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
          .with(Implementation.Context.Disabled.Factory.INSTANCE);

  ByteBuddyWeaver(ClassFiles hadoop) {
    this.hadoop = hadoop;
    ClassFileLocator ours =
        ClassFileLocator.ForClassLoader.of(ByteBuddyWeaver.class.getClassLoader());
    // Our own loader may see another Hadoop, which must not answer for this one.
    this.files =
        new ClassFileLocator.Compound(
            new ClassFileLocator.Filtering(name -> name.startsWith("dev.crossfade."), ours),
            new ClassFileLocator.Filtering(
                name -> name.startsWith(ByteBuddy.class.getPackage().getName()), ours),
            ClassFileLocator.ForClassLoader.of(hadoop.loader()));
    this.types = TypePool.Default.WithLazyResolution.of(files);
  }

  /** Throws, and changes nothing, if the change does not fit this Hadoop. */
  byte[] apply(Change change, byte[] classFile) {
    change.checkAssumptions(hadoop);
    LinkageCheck linkage = new LinkageCheck(types, change.type);
    return HelperInliner.helpersInto(changed(change, linkage, classFile), change.type);
  }

  private byte[] changed(Change change, LinkageCheck linkage, byte[] classFile) {
    if (change.addsClass()) {
      linkage.checkTemplate(change.source);
      return Helper.classFileOf(change.source);
    }
    if (change.kind == Change.Kind.SUPERCLASS) {
      return SuperclassReplacer.of(classFile, change.source);
    }
    if (change.method == null) {
      return MemberRestorer.of(change, hadoop, linkage, classFile);
    }
    return change.kind == Change.Kind.NOT_FINAL
        ? withoutFinal(change.method, classFile)
        : AddedClasses.renamedIn(advise(change, change.method, linkage, classFile));
  }

  private static byte[] withoutFinal(String method, byte[] classFile) {
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor opener =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public void visit(
              int version,
              int access,
              String name,
              String signature,
              String parent,
              String[] interfaces) {
            super.visit(version, access & ~Opcodes.ACC_FINAL, name, signature, parent, interfaces);
          }

          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            int open = name.equals(method) ? access & ~Opcodes.ACC_FINAL : access;
            return super.visitMethod(open, name, descriptor, signature, thrown);
          }
        };
    new ClassReader(classFile).accept(opener, 0);
    return writer.toByteArray();
  }

  private byte[] advise(Change change, String method, LinkageCheck linkage, byte[] classFile) {
    TypeDescription target = types.describe(change.type.replace('/', '.')).resolve();
    TypeDescription advice = types.describe(change.source.replace('/', '.')).resolve();
    byte[] advised =
        byteBuddy
            .decorate(target, ClassFileLocator.Simple.of(target.getName(), classFile))
            .visit(Advice.to(advice, files).on(is(methodOf(target, method))))
            .make(types)
            .getBytes();
    linkage.checkCodeOf(advice.getInternalName());
    return advised;
  }

  private static MethodDescription.InDefinedShape methodOf(TypeDescription type, String wanted) {
    for (MethodDescription.InDefinedShape method : type.getDeclaredMethods()) {
      String signature =
          Stream.of(Type.getArgumentTypes(method.getDescriptor()))
              .map(parameter -> parameter.getClassName().replaceFirst(".*[.$]", ""))
              .collect(joining(",", method.getInternalName() + "(", ")"));
      if (signature.equals(wanted) && !method.isBridge()) {
        return method;
      }
    }
    throw new PatchException(type.getName() + " has no method " + wanted);
  }
}
