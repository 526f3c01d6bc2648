package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.runtime.HadoopComponent;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The calls by which a home's NodeManager sets up its container executor, and has it write a launch
 * script. Their parameters differ between releases and vendors, and the plugin must override both.
 */
final class ExecutorCalls {
  private static final String PACKAGE = "org/apache/hadoop/yarn/server/nodemanager/";

  /** Each is a method's name and then its descriptor. */
  private final Set<String> calls = new TreeSet<>();

  ExecutorCalls(HadoopHome home) throws IOException {
    try (DirectoryStream<Path> jars =
        Files.newDirectoryStream(
            home.jarDirectory(HadoopComponent.YARN), "hadoop-yarn-server-nodemanager*.jar")) {
      for (Path jar : jars) {
        add("init", read(jar, PACKAGE + "NodeManager"));
        add("writeLaunchEnv", read(jar, PACKAGE + "containermanager/launcher/ContainerLaunch"));
      }
    }
  }

  private void add(String name, ClassNode caller) {
    for (MethodNode method : caller.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof MethodInsnNode) {
          MethodInsnNode call = (MethodInsnNode) instruction;
          if (call.owner.equals(PACKAGE + "ContainerExecutor") && call.name.equals(name)) {
            calls.add(name + call.desc);
          }
        }
      }
    }
  }

  /** False for a home without a NodeManager, or with one that makes neither or only one call. */
  boolean areKnown() {
    return Stream.of("init(", "writeLaunchEnv(")
        .allMatch(name -> calls.stream().anyMatch(call -> call.startsWith(name)));
  }

  /** The calls that would pass by an executor of the plugin's, as Java spells them. */
  List<String> notOverriddenBy(String executor, Path pluginJar) throws IOException {
    Set<String> missed = new TreeSet<>(calls);
    read(pluginJar, executor.replace('.', '/'))
        .methods
        .forEach(method -> missed.remove(method.name + method.desc));
    return missed.stream().map(ExecutorCalls::spell).collect(toList());
  }

  private static String spell(String call) {
    int parameters = call.indexOf('(');
    return Stream.of(Type.getArgumentTypes(call.substring(parameters)))
        .map(type -> type.getClassName().replaceFirst(".*\\.", ""))
        .collect(joining(", ", call.substring(0, parameters + 1), ")"));
  }

  /** A class with no methods, if the jar lacks it. */
  private static ClassNode read(Path jar, String name) throws IOException {
    ClassNode type = new ClassNode();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry entry = zip.getEntry(name + ".class");
      if (entry != null) {
        try (InputStream in = zip.getInputStream(entry)) {
          new ClassReader(in).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        }
      }
    }
    return type;
  }
}
