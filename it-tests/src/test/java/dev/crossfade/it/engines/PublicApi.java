package dev.crossfade.it.engines;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import net.bytebuddy.description.ByteCodeElement;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.pool.TypePool;

/** The classes and members that a Hadoop marks as public, as the JVM links them. */
public final class PublicApi {
  private static final String AUDIENCE = "org.apache.hadoop.classification.InterfaceAudience$";

  private final Map<String, byte[]> classes = new HashMap<>();
  private final TypePool types =
      TypePool.Default.WithLazyResolution.of(
          new ClassFileLocator.Compound(
              new ClassFileLocator.Simple(classes),
              ClassFileLocator.ForClassLoader.ofPlatformLoader()));

  /** Of two classes of one name, the first counts. */
  public PublicApi(List<Path> jars) throws IOException {
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        for (ZipEntry entry : zip.stream().toList()) {
          if (entry.getName().matches("org/apache/hadoop/(?!thirdparty).*\\.class")) {
            classes.putIfAbsent(
                entry.getName().replace(".class", "").replace('/', '.'),
                zip.getInputStream(entry).readAllBytes());
          }
        }
      }
    }
  }

  /** Each as {@code fs.Class} or {@code fs.Class member}. The daemons' packages are left out. */
  public Set<String> missingIn(PublicApi other) {
    Set<String> missing = new TreeSet<>();
    for (String name : classes.keySet()) {
      TypeDescription type = types.describe(name).resolve();
      if (!isPublic(type) || name.contains(".server.")) {
        continue;
      }
      String brief = name.substring("org.apache.hadoop.".length());
      if (!other.classes.containsKey(name)) {
        missing.add(brief);
        continue;
      }
      TypeDescription later = other.types.describe(name).resolve();
      if (canBeExtended(type) && later.isFinal()) {
        missing.add(brief + " as a superclass");
      }
      Stream.<ByteCodeElement>concat(
              type.getDeclaredMethods().stream(), type.getDeclaredFields().stream())
          .filter(
              member -> (member.isPublic() || member.isProtected()) && !isFor("Private", member))
          .filter(member -> !isInlined(member) && !other.has(name, member))
          .forEach(member -> missing.add(brief + " " + member.getInternalName()));
    }
    return missing;
  }

  private static boolean canBeExtended(TypeDescription type) {
    return !type.isFinal()
        && type.getDeclaredMethods().stream()
            .anyMatch(
                method -> method.isConstructor() && (method.isPublic() || method.isProtected()));
  }

  private static boolean isOverridable(ByteCodeElement member) {
    return member instanceof MethodDescription method
        && method.isVirtual()
        && !method.isFinal()
        && canBeExtended(method.getDeclaringType().asErasure());
  }

  private static boolean isPublic(TypeDescription type) {
    return type.isPublic()
        && !isFor("Private", type)
        && (isFor("Public", type) || (type.isMemberType() && isPublic(type.getDeclaringType())));
  }

  /** The compiler has copied such a constant into the code that uses it. */
  private static boolean isInlined(ByteCodeElement member) {
    return member.isStatic()
        && member.isFinal()
        && member.getDescriptor().matches(".|Ljava/lang/String;");
  }

  private static boolean isFor(String audience, ByteCodeElement element) {
    return element.getDeclaredAnnotations().stream()
        .anyMatch(mark -> mark.getAnnotationType().getName().equals(AUDIENCE + audience));
  }

  private boolean has(String name, ByteCodeElement wanted) {
    if (!classes.containsKey(name) && !name.startsWith("java.")) {
      return false;
    }
    TypeDescription type = types.describe(name).resolve();
    boolean declared =
        Stream.<ByteCodeElement>concat(
                type.getDeclaredMethods().stream(), type.getDeclaredFields().stream())
            .anyMatch(
                member ->
                    member.getInternalName().equals(wanted.getInternalName())
                        && member.getDescriptor().equals(wanted.getDescriptor())
                        && !(member.isFinal() && isOverridable(wanted))
                        && member.isStatic() == wanted.isStatic()
                        && (member.isPublic() || (member.isProtected() && wanted.isProtected())));
    if (declared || wanted.getInternalName().equals("<init>")) {
      return declared;
    }
    return Stream.concat(Stream.ofNullable(type.getSuperClass()), type.getInterfaces().stream())
        .anyMatch(parent -> has(parent.asErasure().getName(), wanted));
  }
}
