package dev.crossfade.cli.conf;

import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a release's code names, and how it reads them. The compiler copies a constant to
 * each place that uses it, so a key that is only declared, or only deprecated, does not count.
 */
public final class KeyUses {
  private static final Pattern HADOOP_JAR =
      Pattern.compile("hadoop-(?!shaded|client-runtime).*(?<!-tests|-sources)\\.jar");

  /** A third of the bytes, and no key. */
  private static final Pattern GENERATED = Pattern.compile("/proto/|Protos[$.]");

  private final Set<String> constants = ConcurrentHashMap.newKeySet();
  private final Set<String> plainNumbers = ConcurrentHashMap.newKeySet();
  private final Map<String, TimeUnit> timeUnits = new ConcurrentHashMap<>();

  private KeyUses() {}

  static KeyUses in(List<Path> jars) {
    KeyUses uses = new KeyUses();
    jars.parallelStream()
        .filter(jar -> HADOOP_JAR.matcher(jar.getFileName().toString()).matches())
        .forEach(uses::scan);
    return uses;
  }

  private void scan(Path jar) {
    ClassVisitor methods =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return name.equals("addDeprecatedKeys") ? null : new Reads();
          }
        };
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().endsWith(".class") && !GENERATED.matcher(entry.getName()).find()) {
          try (InputStream in = zip.getInputStream(entry)) {
            new ClassReader(in).accept(methods, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
          }
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new CrossfadeException("cannot read " + jar + ": " + e, e);
    }
  }

  /** Whether the code names the key, perhaps but for the ids of a nameservice and a daemon. */
  public boolean surelyReads(String key) {
    String stem = key;
    for (int ids = 0;
        ids < 2 && !constants.contains(stem) && stem.split("\\.", -1).length > 3;
        ids++) {
      stem = stem.substring(0, stem.lastIndexOf('.'));
    }
    return constants.contains(stem);
  }

  /** Also true where the code could join the key from two of its constants. */
  public boolean mayRead(String key) {
    return surelyReads(key)
        || IntStream.range(1, key.length())
            .filter(at -> key.charAt(at) == '.' || key.charAt(at - 1) == '.')
            .anyMatch(
                at ->
                    constants.contains(key.substring(0, at))
                        && constants.contains(key.substring(at)));
  }

  /** Whether some of the code fails on a value with a unit. */
  public boolean needsPlainNumber(String key) {
    return plainNumbers.contains(key);
  }

  /** What a bare number means, for a key that is read as a time. */
  public Optional<TimeUnit> timeUnitOf(String key) {
    return Optional.ofNullable(timeUnits.get(key));
  }

  /** Pairs each getter of a configuration with the last key, and the first unit, before it. */
  private final class Reads extends MethodVisitor {
    private @Nullable String key;
    private @Nullable TimeUnit unit;

    Reads() {
      super(Opcodes.ASM9);
    }

    @Override
    public void visitLdcInsn(Object value) {
      if (value instanceof String && ((String) value).indexOf(' ') < 0) {
        constants.add((String) value);
        if (((String) value).indexOf('.') > 0) {
          key = (String) value;
          unit = null;
        }
      }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (unit == null && owner.equals("java/util/concurrent/TimeUnit")) {
        unit = TimeUnit.valueOf(name);
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (key == null || !descriptor.startsWith("(Ljava/lang/String;")) {
        return;
      }
      if (name.equals("getTimeDuration") && unit != null) {
        timeUnits.put(key, unit);
      } else if ((name.equals("getInt") || name.equals("getLong")) && owner.contains("Conf")) {
        plainNumbers.add(key);
      }
      key = null;
    }
  }
}
