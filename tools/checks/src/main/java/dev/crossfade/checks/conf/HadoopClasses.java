package dev.crossfade.checks.conf;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The classes in a release's own jars, and where they use each string constant. A class's code is
 * parsed only when a constant or a method of it is asked for.
 */
final class HadoopClasses {
  private static final Pattern HADOOP_JAR =
      Pattern.compile("hadoop-(?!shaded|client-runtime).*(?<!-tests|-sources)\\.jar");

  private static final int CONSTANT_STRING = 8;

  /** From Java 9 on, a concatenation is one constant, with these in place of its variables. */
  private static final Pattern CONCAT_VARIABLE = Pattern.compile("[\\x01\\x02]");

  private final ClassLoader loader;
  private final Set<String> names = ConcurrentHashMap.newKeySet();
  private final Map<String, List<String>> holders = new HashMap<>();
  private final Map<String, ClassNode> parsed = new HashMap<>();
  private final Set<String> searched = new HashSet<>();
  private final Map<String, List<Load>> loads = new HashMap<>();

  /** A place where the code uses a constant. */
  static final class Load {
    final ClassNode type;
    final MethodNode method;
    final AbstractInsnNode instruction;

    private Load(ClassNode type, MethodNode method, AbstractInsnNode instruction) {
      this.type = type;
      this.method = method;
      this.instruction = instruction;
    }
  }

  HadoopClasses(List<Path> jars, ClassLoader loader) {
    this.loader = loader;
    jars.parallelStream()
        .filter(jar -> HADOOP_JAR.matcher(jar.getFileName().toString()).matches())
        .forEach(this::index);
  }

  private void index(Path jar) {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().endsWith(".class") && !isGenerated(entry.getName())) {
          try (InputStream in = zip.getInputStream(entry)) {
            index(new ClassReader(in));
          }
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new CrossfadeException("cannot read " + jar + ": " + e, e);
    }
  }

  /** A third of the bytes, and no key. */
  private static boolean isGenerated(String file) {
    return file.contains("/proto/") || file.contains("Protos$") || file.contains("Protos.");
  }

  private void index(ClassReader file) {
    String name = file.getClassName();
    names.add(name);
    char[] buffer = new char[file.getMaxStringLength()];
    for (int item = 1; item < file.getItemCount(); item++) {
      int offset = file.getItem(item);
      if (offset > 0 && file.readByte(offset - 1) == CONSTANT_STRING) {
        String constant = file.readUTF8(offset, buffer);
        if (constant.indexOf(' ') < 0) {
          synchronized (holders) {
            for (String piece : piecesOf(constant)) {
              holders.computeIfAbsent(piece, same -> new ArrayList<>(2)).add(name);
            }
          }
        }
      }
    }
  }

  private static String[] piecesOf(String constant) {
    return constant.indexOf(1) < 0 ? new String[] {constant} : CONCAT_VARIABLE.split(constant, -1);
  }

  /** Those with no blank in them. */
  Set<String> constants() {
    return holders.keySet();
  }

  List<Load> loadsOf(String constant) {
    for (String holder : holders.getOrDefault(constant, Collections.emptyList())) {
      if (searched.add(holder)) {
        ClassNode type = parse(holder);
        type.methods.stream()
            .filter(method -> !method.name.equals("addDeprecatedKeys"))
            .forEach(method -> findLoads(type, method));
      }
    }
    return loads.getOrDefault(constant, Collections.emptyList());
  }

  private void findLoads(ClassNode type, MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      Object constant = constantOf(instruction);
      if (constant instanceof String) {
        Load load = new Load(type, method, instruction);
        for (String piece : piecesOf((String) constant)) {
          loads.computeIfAbsent(piece, same -> new ArrayList<>()).add(load);
        }
      }
    }
  }

  private static @Nullable Object constantOf(AbstractInsnNode instruction) {
    if (instruction instanceof InvokeDynamicInsnNode) {
      Object[] arguments = ((InvokeDynamicInsnNode) instruction).bsmArgs;
      return arguments.length == 0 ? null : arguments[0];
    }
    return instruction instanceof LdcInsnNode ? ((LdcInsnNode) instruction).cst : null;
  }

  private ClassNode parse(String name) {
    return parsed.computeIfAbsent(name, this::read);
  }

  private ClassNode read(String name) {
    try (InputStream in = requireNonNull(loader.getResourceAsStream(name + ".class"), name)) {
      ClassNode type = new ClassNode();
      new ClassReader(in).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      return type;
    } catch (IOException e) {
      throw new CrossfadeException("cannot read the class " + name + ": " + e, e);
    }
  }

  /** The class or superclass that declares the called method. Empty if it is not Hadoop's. */
  Optional<ClassNode> declarerOf(MethodInsnNode call) {
    for (String name = call.owner; names.contains(name); name = parse(name).superName) {
      if (methodOf(parse(name), call).isPresent()) {
        return Optional.of(parse(name));
      }
    }
    return Optional.empty();
  }

  static Optional<MethodNode> methodOf(ClassNode type, MethodInsnNode call) {
    return type.methods.stream()
        .filter(method -> method.name.equals(call.name) && method.desc.equals(call.desc))
        .findFirst();
  }
}
