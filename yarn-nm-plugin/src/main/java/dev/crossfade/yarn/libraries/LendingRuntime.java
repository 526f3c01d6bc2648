package dev.crossfade.yarn.libraries;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.libraries.LendingHome;
import dev.crossfade.selector.libraries.Relocation;
import dev.crossfade.selector.runtime.HadoopComponent;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.launch.ClassPaths;
import dev.crossfade.yarn.launch.ShellText;
import dev.crossfade.yarn.local.LocalDirectories;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A runtime's {@link LendingHome} on this node, as a container gets it. */
public final class LendingRuntime {
  /** No runtime's name has this sign. Hadoop's findContainingJar would read a plus as a space. */
  static final String SUFFIX = "@old-libraries";

  private static final String ANY_NODES_HOME =
      ".*/" + LocalDirectories.NAME + "/[^/]+" + Pattern.quote(SUFFIX) + "/";
  private static final Pattern ANY_NODES_COPY =
      Pattern.compile(ANY_NODES_HOME + LendingHome.RUNTIME);

  public final Relocation relocation;

  private final HadoopRuntime original;
  private final Path home;

  /** The original's jars and their directories' wildcards, which are the entries with a copy. */
  private final Set<String> copied;

  LendingRuntime(HadoopRuntime original, Path home, Set<String> copied, Relocation relocation) {
    this.original = original;
    this.home = home;
    this.copied = copied;
    this.relocation = relocation;
  }

  /** Its jars as a runtime of their own, which has its own patched classes. */
  public HadoopRuntime asRuntime() {
    List<String> entries = original.classPath().stream().map(this::copyOf).collect(toList());
    entries.add(lentJars());
    return original.withClassPath(original.name() + SUFFIX, entries);
  }

  /** Where the node keeps the patched classes of that runtime. */
  static Path wovenJarOf(Path home) {
    return Paths.get(home + ".jar");
  }

  /** Whether the class path entry stands for copies of the runtime's jars. */
  public boolean isRuntimeJars(String entry) {
    return entry.startsWith(home.resolve(LendingHome.RUNTIME) + "/");
  }

  /** Changes an environment that has been switched to the original runtime. */
  public void addTo(Map<String, String> environment) {
    environment.replaceAll((name, value) -> isClassPath(name) ? withCopies(value) : value);
    // A container that lacks the patched classes has the agent, and may have turned patches off.
    boolean woven =
        Arrays.asList(ClassPaths.entriesIn(environment))
            .contains(ShellText.escape(wovenJarOf(home).toString()));
    Path forScripts = woven ? home.resolve(LendingHome.PATCHED) : home;
    // Hadoop's scripts make their own class path from these. A vendor's do not.
    HadoopHome hadoop = original.home();
    for (HadoopComponent component : HadoopComponent.values()) {
      if (original.customClassPath().isEmpty()
          && !hadoop.home(component).equals(hadoop.jarDirectory(component))) {
        environment.replace(
            component.homeVariable(),
            hadoop.home(component).toString(),
            ShellText.escape(forScripts.toString()));
      }
    }
  }

  /** The lent jars come last, so that a job which ships a library gets its own release. */
  private String withCopies(String classPath) {
    List<String> entries = new ArrayList<>(Arrays.asList(classPath.split(":", -1)));
    if (entries.stream().noneMatch(copied::contains)) {
      return classPath;
    }
    entries.replaceAll(entry -> copied.contains(entry) ? ShellText.escape(copyOf(entry)) : entry);
    entries.add(ShellText.escape(lentJars()));
    return String.join(":", entries);
  }

  private String copyOf(String entry) {
    return copied.contains(entry) ? home.resolve(LendingHome.RUNTIME) + entry : entry;
  }

  private String lentJars() {
    return home.resolve(LendingHome.OLD_LIBRARIES) + "/*";
  }

  /** A framework may pass its own environment on to containers on other nodes. */
  public static void removeFrom(Map<String, String> environment) {
    environment.replaceAll(
        (name, value) ->
            !isClassPath(name) || !value.contains(SUFFIX)
                ? value
                : Stream.of(value.split(":", -1))
                    .map(entry -> ANY_NODES_COPY.matcher(entry).replaceFirst(""))
                    .filter(entry -> !entry.contains(SUFFIX + "/" + LendingHome.OLD_LIBRARIES))
                    .collect(joining(":")));
  }

  private static boolean isClassPath(String variable) {
    return variable.endsWith("CLASSPATH");
  }
}
