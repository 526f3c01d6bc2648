package dev.crossfade.it.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.cluster.home.OwnJars;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Starts a main class on Java 17 with what old Hive expects of Java 8, on any Hadoop. With {@code
 * -Drows=FILE}, standard output goes there.
 */
public final class AsOnJava8 extends URLClassLoader {
  private static final String CLIENT = "org.apache.hadoop.hive.metastore.HiveMetaStoreClient";

  private AsOnJava8() throws IOException {
    super(SystemUrlLoader.urlsOf(System.getProperty("java.class.path")), getPlatformClassLoader());
  }

  public static void main(String[] arguments) throws Exception {
    if (System.getProperty("rows") != null) {
      System.setOut(new PrintStream(System.getProperty("rows"), UTF_8));
    }
    // Old libraries of the metastore read these as 1.x.
    System.setProperty("java.version", "1.8.0");
    System.setProperty("java.specification.version", "1.8");
    ClassLoader loader = new AsOnJava8();
    Thread.currentThread().setContextClassLoader(loader);
    loader
        .loadClass(arguments[0])
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
  }

  /** What it needs itself. */
  public static List<Path> classPath() {
    return List.of(OwnJars.jarOf(AsOnJava8.class), OwnJars.jarOf(ClassReader.class));
  }

  /** Hive 2's client casts a list's {@code toArray()} to URI[], which only Java 8 allows. */
  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (!name.equals(CLIENT)) {
      return super.findClass(name);
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      new ClassReader(in)
          .accept(
              new ClassVisitor(Opcodes.ASM9, writer) {
                @Override
                public MethodVisitor visitMethod(
                    int access, String method, String type, String signature, String[] thrown) {
                  return new TypedArray(super.visitMethod(access, method, type, signature, thrown));
                }
              },
              0);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
    byte[] bytes = writer.toByteArray();
    return defineClass(name, bytes, 0, bytes.length);
  }

  private static final class TypedArray extends MethodVisitor {
    TypedArray(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String type, boolean ofInterface) {
      boolean untyped = (name + type).equals("toArray()[Ljava/lang/Object;");
      if (untyped) {
        visitInsn(Opcodes.ICONST_0);
        visitTypeInsn(Opcodes.ANEWARRAY, "java/net/URI");
      }
      String called = untyped ? "([Ljava/lang/Object;)[Ljava/lang/Object;" : type;
      super.visitMethodInsn(opcode, owner, name, called, ofInterface);
    }
  }
}
