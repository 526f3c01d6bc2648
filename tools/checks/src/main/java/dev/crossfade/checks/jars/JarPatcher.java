package dev.crossfade.checks.jars;

import static java.util.Objects.requireNonNull;

import dev.crossfade.agent.ClassFiles;
import dev.crossfade.agent.PatchException;
import dev.crossfade.agent.PatchPlan;
import dev.crossfade.agent.Patches;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Streams;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Writes copies of jars with the agent's patches woven in. A copy needs no class of ours. */
final class JarPatcher {
  private static final Pattern SIGNATURE = Pattern.compile("(?i)META-INF/[^/]+\\.SF");

  /** Far above any real class. An entry may inflate without end. */
  private static final int MAX_CLASS_BYTES = 16 << 20;

  private final List<Path> hadoop;
  private final boolean isHome;
  private final Set<String> off;

  /** With no home, the client in this JVM stands for every Hadoop 3. */
  JarPatcher(@Nullable HadoopHome home, Set<String> off) throws IOException {
    this.hadoop =
        home == null
            ? Collections.singletonList(OwnJars.jarOf(Configuration.class))
            : home.jarsOn(home.classPath());
    this.isHome = home != null;
    this.off = off;
  }

  /**
   * Writes the copy, and returns the ids of the patches that it gained.
   *
   * @throws PatchException if the jar cannot be patched in full
   */
  Set<String> copy(Path jar, Path copy) throws IOException {
    Map<String, byte[]> classes = new TreeMap<>();
    boolean signed;
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (String type : Patches.changedTypes()) {
        ZipEntry entry = zip.getEntry(type + ".class");
        if (entry != null) {
          byte[] bytes = Streams.readUpTo(zip.getInputStream(entry), MAX_CLASS_BYTES);
          if (bytes.length == MAX_CLASS_BYTES) {
            throw refusal(jar, "holds a class of 16 MB or more: " + type);
          }
          classes.put(type, bytes);
        }
      }
      signed = zip.stream().anyMatch(entry -> SIGNATURE.matcher(entry.getName()).matches());
    } catch (ZipException e) {
      throw refusal(jar, "is not a jar: " + e.getMessage());
    }
    Set<String> ids = classes.isEmpty() ? Collections.emptySet() : weave(jar, classes);
    if (signed && !ids.isEmpty()) {
      throw refusal(
          jar, "is signed, and patching would break its signature. Use the agent" + " instead");
    }
    write(jar, classes, copy);
    return ids;
  }

  /** Leaves only the classes that have changed or that those need, and returns their patches. */
  private Set<String> weave(Path jar, Map<String, byte[]> classes) throws IOException {
    checkHadoopsClasses(jar, classes);
    List<Path> classPath = new ArrayList<>(hadoop);
    classPath.add(0, jar);
    Set<String> ids = new TreeSet<>();
    try (URLClassLoader loader = PatchPlan.loaderOf(classPath)) {
      PatchPlan plan = new PatchPlan(loader, ProcessType.CLIENT, off);
      for (Map.Entry<String, byte[]> original : new TreeMap<>(classes).entrySet()) {
        String type = original.getKey();
        byte[] bytes = original.getValue();
        byte[] woven = plan.changes(type) ? plan.weave(type, bytes) : bytes;
        if (Arrays.equals(woven, bytes)) {
          classes.remove(type);
        } else {
          classes.put(type, woven);
          ids.addAll(plan.patchesOf(type));
          plan.addedFor(type).forEach(added -> classes.put(added, plan.weave(added)));
        }
      }
      if (!plan.failures().isEmpty()) {
        throw refusal(
            jar,
            "does not fit these patches, which you can leave out with --off: " + plan.failures());
      }
    }
    return ids;
  }

  /** What a class of Hadoop needs depends on the rest of that very Hadoop. */
  private void checkHadoopsClasses(Path jar, Map<String, byte[]> classes) throws IOException {
    try (URLClassLoader loader = PatchPlan.loaderOf(hadoop)) {
      ClassFiles home = new ClassFiles(loader);
      for (Map.Entry<String, byte[]> file : classes.entrySet()) {
        String type = file.getKey();
        if (!ClassFiles.isHadoops(type)) {
          continue;
        }
        if (!isHome) {
          throw refusal(jar, "holds classes of Hadoop. Name that Hadoop with --home");
        }
        if (!home.has(type) || !Arrays.equals(home.read(type), file.getValue())) {
          throw refusal(jar, "holds classes of another Hadoop than that in --home");
        }
      }
    }
  }

  private static PatchException refusal(Path jar, String reason) {
    return new PatchException(Printable.line(jar + " " + reason));
  }

  /** Other entries keep their bytes, and all keep their times. */
  private static void write(Path jar, Map<String, byte[]> woven, Path copy) throws IOException {
    // Not a plain copy, which would be as read-only as the original.
    try (InputStream in = Files.newInputStream(jar)) {
      Files.copy(in, copy);
    }
    if (woven.isEmpty()) {
      return;
    }
    try (FileSystem zip = FileSystems.newFileSystem(copy, (ClassLoader) null)) {
      for (Map.Entry<String, byte[]> entry : woven.entrySet()) {
        Path file = zip.getPath(entry.getKey() + ".class");
        FileTime time = Files.getLastModifiedTime(Files.exists(file) ? file : jar);
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.setLastModifiedTime(Files.write(file, entry.getValue()), time);
      }
    }
  }
}
