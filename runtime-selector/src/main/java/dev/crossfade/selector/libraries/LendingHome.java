package dev.crossfade.selector.libraries;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.runtime.HadoopComponent;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A Hadoop 3 that lends Hadoop 2's libraries. It is a directory with three parts:
 *
 * <ul>
 *   <li>{@code crossfade/runtime} has Hadoop 3's jars, each under its original absolute path. Those
 *       that name a library which has to make way are changed copies, and the others are links.
 *   <li>{@code crossfade/old-libraries} has copies of the jars that are lent.
 *   <li>The rest is a home for Hadoop's scripts, made of links to those two and to the original.
 * </ul>
 */
public final class LendingHome {
  public static final String RUNTIME = "crossfade/runtime";
  public static final String OLD_LIBRARIES = "crossfade/old-libraries";

  /** A second home for the scripts, which also has a jar of patched classes. */
  public static final String PATCHED = "crossfade/patched";

  /** A larger jar of a tool is a cloud's SDK, which has its own copy of each library. */
  private static final long MAX_TOOL_BYTES = 50L << 20;

  private final Path directory;
  private final HadoopHome home;

  private LendingHome(Path directory, HadoopHome home) {
    this.directory = directory;
    this.home = home;
  }

  /** The jars that its copies are made from: those of the class path, and of Hadoop's tools. */
  public static List<Path> inputsOf(HadoopHome home, List<Path> classPath) throws IOException {
    Set<Path> jars = new LinkedHashSet<>(classPath);
    jars.addAll(home.toolJars());
    return jars.stream().filter(Files::isRegularFile).collect(toList());
  }

  /**
   * Fills an empty directory, which anyone may then read, and which may be renamed.
   *
   * @param plan made for the home's class path
   * @param patchedClasses where the jar for {@link #PATCHED} will be, if that is wanted
   */
  public static void write(
      Path directory, HadoopHome home, LibraryPlan plan, Optional<Path> patchedClasses)
      throws IOException {
    LendingHome lending = new LendingHome(directory.toAbsolutePath(), home);
    try {
      lending.writeJars(plan);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    lending.linkHomeIn(lending.directory);
    if (patchedClasses.isPresent()) {
      Path patched = lending.directory.resolve(PATCHED);
      lending.linkHomeIn(patched);
      // The scripts put this directory first on a class path.
      Path first = patched.resolve(HadoopComponent.COMMON.apacheJarDirectory() + "/lib");
      lending.link(first.resolve("crossfade-patches.jar"), patchedClasses.get());
    }
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(path -> !Files.isSymbolicLink(path)).collect(toList())) {
        Files.setPosixFilePermissions(
            file,
            PosixFilePermissions.fromString(Files.isDirectory(file) ? "rwxr-xr-x" : "rw-r--r--"));
      }
    }
  }

  private void writeJars(LibraryPlan plan) throws IOException {
    JarEditor editor = new JarEditor(plan);
    Map<Path, JarCopy> copies = new LinkedHashMap<>();
    List<Path> tools = new ArrayList<>(home.toolJars());
    tools.removeAll(plan.runtime.byPath.keySet());
    for (Path tool : new ArrayList<>(tools)) {
      if (Files.size(tool) > MAX_TOOL_BYTES) {
        tools.remove(tool);
        link(mirrorOf(tool), tool);
      }
    }
    try (JarSet toolJars = new JarSet(tools)) {
      addRuntimeJars(plan.runtime, editor, copies);
      addRuntimeJars(toolJars, editor, copies);
      Path lent = Files.createDirectories(directory.resolve(OLD_LIBRARIES));
      List<String> names = new ArrayList<>();
      for (JarIndex jar : plan.lentJars()) {
        String name = FileNames.unusedAmong(names, jar.fileName());
        names.add(name);
        copies.put(lent.resolve(name), editor.ofOld(jar));
      }
      copies.entrySet().parallelStream().forEach(copy -> write(copy.getValue(), copy.getKey()));
    }
  }

  private void addRuntimeJars(JarSet jars, JarEditor editor, Map<Path, JarCopy> copies)
      throws IOException {
    for (Map.Entry<Path, JarIndex> jar : jars.byPath.entrySet()) {
      Path mirror = mirrorOf(jar.getKey());
      Path first = mirrorOf(jar.getValue().path);
      if (!mirror.equals(first)) {
        link(mirror, first);
        continue;
      }
      JarCopy copy = editor.ofRuntime(jar.getValue());
      if (copy.differs()) {
        copies.put(mirror, copy);
      } else {
        link(mirror, jar.getKey());
      }
    }
  }

  private static void write(JarCopy copy, Path jar) {
    try {
      Files.createDirectories(jar.getParent());
      copy.writeTo(jar);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path mirrorOf(Path original) {
    return directory.resolve(RUNTIME + original.toAbsolutePath());
  }

  /** The lent jars lie where Hadoop 2 had them. */
  private void linkHomeIn(Path root) throws IOException {
    for (HadoopComponent component : HadoopComponent.values()) {
      Path jars = root.resolve(component.apacheJarDirectory());
      linkJarsOf(mirrorOf(home.jarDirectory(component)), jars);
      linkJarsOf(mirrorOf(home.jarDirectory(component).resolve("lib")), jars.resolve("lib"));
    }
    Path common = root.resolve(HadoopComponent.COMMON.apacheJarDirectory());
    linkJarsOf(mirrorOf(home.toolDirectory()), common.resolveSibling("tools/lib"));
    linkJarsOf(directory.resolve(OLD_LIBRARIES), common.resolve("lib"));
    linkOtherFiles(home.root(), root);
  }

  private void linkJarsOf(Path source, Path target) throws IOException {
    List<String> taken = namesIn(target);
    for (String name : namesIn(source)) {
      if (name.endsWith(".jar")) {
        link(target.resolve(FileNames.unusedAmong(taken, name)), source.resolve(name));
      }
    }
  }

  /** Scripts, configuration, native libraries, and whatever else a site keeps in its home. */
  private void linkOtherFiles(Path source, Path target) throws IOException {
    List<String> taken = namesIn(target);
    for (String name : namesIn(source)) {
      if (!taken.contains(name)) {
        if (!name.endsWith(".jar")) {
          link(target.resolve(name), source.resolve(name));
        }
      } else if (Files.isDirectory(target.resolve(name))) {
        linkOtherFiles(source.resolve(name), target.resolve(name));
      }
    }
  }

  private static List<String> namesIn(Path parent) throws IOException {
    if (!Files.isDirectory(parent)) {
      return new ArrayList<>();
    }
    try (Stream<Path> files = Files.list(parent)) {
      return files.map(file -> String.valueOf(file.getFileName())).collect(toList());
    }
  }

  private void link(Path link, Path target) throws IOException {
    Path parent = Files.createDirectories(requireNonNull(link.getParent()));
    Files.createSymbolicLink(
        link, target.startsWith(directory) ? parent.relativize(target) : target);
  }
}
