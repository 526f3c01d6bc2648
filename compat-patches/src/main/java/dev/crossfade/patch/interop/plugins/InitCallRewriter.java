package dev.crossfade.patch.interop.plugins;

import dev.crossfade.agent.ClassFiles;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * An old plugin may extend or wrap one of Hadoop's, such as {@code GangliaSink31}, and pass its
 * settings on. This turns those calls of {@code init} into ones that link, as the plugin loads.
 */
final class InitCallRewriter implements ClassFileTransformer {
  private static final String BRIDGE = "dev/crossfade/patch/interop/plugins/OldSettings";
  private static final String OLD = "L" + OldMetricsPlugins.OLD_SETTINGS + ";";
  private static final String NEW = "Lorg/apache/commons/configuration2/SubsetConfiguration;";

  private final Thread loading = Thread.currentThread();

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String type,
      @Nullable Class<?> redefined,
      ProtectionDomain domain,
      byte[] original) {
    if (loader == null
        || type == null
        || !Thread.currentThread().equals(loading)
        || type.startsWith("dev/crossfade/")
        || type.startsWith("org/apache/commons/")
        || !OldMetricsPlugins.namesOldSettings(original)) {
      return null;
    }
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(original)
        .accept(
            new ClassVisitor(Opcodes.ASM9, writer) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String descriptor, String signature, String[] thrown) {
                return new Calls(
                    super.visitMethod(access, name, descriptor, signature, thrown),
                    new ClassFiles(loader));
              }
            },
            0);
    return writer.toByteArray();
  }

  private static final class Calls extends MethodVisitor {
    private final ClassFiles files;

    Calls(MethodVisitor next, ClassFiles files) {
      super(Opcodes.ASM9, next);
      this.files = files;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean ofInterface) {
      if (!name.equals("init")
          || !descriptor.equals("(" + OLD + ")V")
          || OldMetricsPlugins.isOld(owner, files)) {
        super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
      } else if (opcode == Opcodes.INVOKESPECIAL) {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "unwrap", "(" + OLD + ")" + NEW, false);
        super.visitMethodInsn(opcode, owner, name, "(" + NEW + ")V", ofInterface);
      } else {
        String onPlugin = "(Ljava/lang/Object;" + OLD + ")V";
        super.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, name, onPlugin, false);
      }
    }
  }
}
