package dev.crossfade.it.plugin;

import dev.crossfade.it.support.Hadoops;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Gives Apache's 2.7.3 the launch signatures of HDP 2.6, which is not in Maven Central. Its {@code
 * writeLaunchEnv} also takes the log directory, and passes on to one that also takes the script's
 * name.
 */
final class Hdp26Executor {
  private static final String PACKAGE = "org/apache/hadoop/yarn/server/nodemanager/";
  private static final String WRITE = "writeLaunchEnv";
  private static final String APACHE =
      "(Ljava/io/OutputStream;Ljava/util/Map;Ljava/util/Map;Ljava/util/List;)V";
  private static final String WITH_LOG_DIR = APACHE.replace(")", "Lorg/apache/hadoop/fs/Path;)");
  private static final String WITH_NAME = WITH_LOG_DIR.replace(")", "Ljava/lang/String;)");

  private Hdp26Executor() {}

  /** Writes the jar that goes ahead of Hadoop's. */
  static Path jarIn(Path directory) throws IOException {
    Path stock =
        Hadoops.OLD.home().resolve("share/hadoop/yarn/hadoop-yarn-server-nodemanager-2.7.3.jar");
    Path jar = directory.resolve("hdp-executor.jar");
    try (ZipFile in = new ZipFile(stock.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      ClassNode executor = read(in, "ContainerExecutor");
      ClassNode launch = read(in, "containermanager/launcher/ContainerLaunch");
      replaceSignatures(executor);
      passLogDir(launch);
      for (ClassNode type : List.of(executor, launch)) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        out.putNextEntry(new ZipEntry(type.name + ".class"));
        out.write(writer.toByteArray());
      }
    }
    return jar;
  }

  private static ClassNode read(ZipFile jar, String name) throws IOException {
    ClassNode type = new ClassNode();
    try (InputStream in = jar.getInputStream(jar.getEntry(PACKAGE + name + ".class"))) {
      new ClassReader(in).accept(type, 0);
    }
    return type;
  }

  private static void replaceSignatures(ClassNode executor) {
    methodOf(executor, WRITE).name = "writeScript";

    MethodVisitor withLogDir = declare(executor, WITH_LOG_DIR, 5);
    withLogDir.visitLdcInsn("launch_container.sh");
    withLogDir.visitMethodInsn(Opcodes.INVOKEVIRTUAL, executor.name, WRITE, WITH_NAME, false);
    withLogDir.visitInsn(Opcodes.RETURN);

    MethodVisitor withName = declare(executor, WITH_NAME, 4);
    withName.visitMethodInsn(Opcodes.INVOKEVIRTUAL, executor.name, "writeScript", APACHE, false);
    withName.visitInsn(Opcodes.RETURN);
  }

  /** Begins a method with the code that pushes {@code this} and its first arguments. */
  private static MethodVisitor declare(ClassNode executor, String descriptor, int arguments) {
    MethodVisitor code = executor.visitMethod(Opcodes.ACC_PUBLIC, WRITE, descriptor, null, null);
    for (int slot = 0; slot <= arguments; slot++) {
      code.visitVarInsn(Opcodes.ALOAD, slot);
    }
    return code;
  }

  private static void passLogDir(ClassNode launch) {
    MethodNode call = methodOf(launch, "call");
    int logDir =
        call.localVariables.stream()
            .filter(variable -> variable.name.equals("containerLogDir"))
            .findFirst()
            .orElseThrow()
            .index;
    for (AbstractInsnNode instruction : call.instructions.toArray()) {
      if (instruction instanceof MethodInsnNode write && write.name.equals(WRITE)) {
        call.instructions.insertBefore(write, new VarInsnNode(Opcodes.ALOAD, logDir));
        write.desc = WITH_LOG_DIR;
      }
    }
  }

  private static MethodNode methodOf(ClassNode type, String name) {
    return type.methods.stream()
        .filter(method -> method.name.equals(name) && (method.access & Opcodes.ACC_BRIDGE) == 0)
        .findFirst()
        .orElseThrow();
  }
}
