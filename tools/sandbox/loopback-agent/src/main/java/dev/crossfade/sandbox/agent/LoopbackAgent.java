package dev.crossfade.sandbox.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Turns a bind to the wildcard address into a bind to loopback.
 *
 * <p>The shuffle handler and the MapReduce ApplicationMaster listen on every interface, and have no
 * setting against it. All of Hadoop's servers bind through {@code sun.nio.ch.Net}.
 */
public final class LoopbackAgent implements ClassFileTransformer {
  private static final String ADDRESS = "java/net/InetAddress";
  private static final String BIND =
      "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)V";
  private static final int ADDRESS_ARGUMENT = 2;

  private final Class<?> net;
  private boolean applied;

  private LoopbackAgent(Class<?> net) {
    this.net = net;
  }

  public static void premain(String arguments, Instrumentation instrumentation)
      throws ClassNotFoundException, UnmodifiableClassException {
    LoopbackAgent agent = new LoopbackAgent(Class.forName("sun.nio.ch.Net", false, null));
    instrumentation.addTransformer(agent, true);
    instrumentation.retransformClasses(agent.net);
    instrumentation.removeTransformer(agent);
    if (!agent.applied) {
      throw new IllegalStateException("The sandbox cannot keep this JDK's servers on loopback");
    }
  }

  @Override
  public byte @Nullable [] transform(
      ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
    if (type != net) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String method, String descriptor, String signature, String[] thrown) {
            MethodVisitor body = super.visitMethod(access, method, descriptor, signature, thrown);
            return method.equals("bind") && descriptor.equals(BIND)
                ? new NarrowAddress(body)
                : body;
          }
        },
        0);
    return writer.toByteArray();
  }

  private final class NarrowAddress extends MethodVisitor {
    NarrowAddress(MethodVisitor body) {
      super(Opcodes.ASM9, body);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      Label specific = new Label();
      visitVarInsn(Opcodes.ALOAD, ADDRESS_ARGUMENT);
      visitMethodInsn(Opcodes.INVOKEVIRTUAL, ADDRESS, "isAnyLocalAddress", "()Z", false);
      visitJumpInsn(Opcodes.IFEQ, specific);
      visitMethodInsn(
          Opcodes.INVOKESTATIC, ADDRESS, "getLoopbackAddress", "()L" + ADDRESS + ";", false);
      visitVarInsn(Opcodes.ASTORE, ADDRESS_ARGUMENT);
      visitLabel(specific);
      visitFrame(Opcodes.F_SAME, 0, null, 0, null);
      applied = true;
    }
  }
}
