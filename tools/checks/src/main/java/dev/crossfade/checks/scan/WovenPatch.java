package dev.crossfade.checks.scan;

import dev.crossfade.agent.AgentOptions;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.PatchPlan;
import dev.crossfade.agent.ProcessType;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one patch alone would make of a class path. No class is loaded. */
final class WovenPatch {
  final Patch patch;
  final PatchPlan plan;

  /** Held here, as the plan does not keep it alive. */
  private final View view;

  private final Map<String, byte[]> files = new HashMap<>();
  private final Map<String, ClassOutline> outlines = new HashMap<>();

  /** The function finds a file of the class path by its name. */
  WovenPatch(Patch patch, Function<String, ClassPath.@Nullable Entry> classPath) {
    this.patch = patch;
    view = new View(classPath);
    plan =
        new PatchPlan(
            view, ProcessType.CLIENT, AgentOptions.NONE, Collections.singletonList(patch));
  }

  /** If not, it is the same on a class path that differs only in those files. */
  boolean hasLookedFor(Predicate<String> files) {
    return view.lookedFor.stream().anyMatch(files);
  }

  boolean appliesIn(ProcessType process) {
    return plan.processesOf(patch.id()).contains(process);
  }

  byte[] fileOf(String name) {
    return files.computeIfAbsent(name, plan::weave);
  }

  /** Null if the patch neither changes nor adds the class. */
  @Nullable ClassOutline outlineOf(String name) {
    return plan.changes(name)
        ? outlines.computeIfAbsent(name, same -> ClassOutline.of(fileOf(name)))
        : null;
  }

  /** Shows the JDK's files and the class path's. Unlike a JVM, it follows no manifest. */
  private static final class View extends ClassLoader {
    final Set<String> lookedFor = new HashSet<>();
    private final Function<String, ClassPath.@Nullable Entry> classPath;

    View(Function<String, ClassPath.@Nullable Entry> classPath) {
      super(ClassLoader.getSystemClassLoader().getParent());
      this.classPath = classPath;
    }

    @Override
    protected @Nullable URL findResource(String name) {
      ClassPath.Entry entry = find(name);
      try {
        return entry == null
            ? null
            : new URL("jar:" + entry.jar.file.toUri() + "!/" + entry.file.getName());
      } catch (MalformedURLException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
      InputStream ofJdk = getParent().getResourceAsStream(name);
      ClassPath.Entry entry = ofJdk == null ? find(name) : null;
      return entry == null ? ofJdk : new ByteArrayInputStream(entry.read());
    }

    private ClassPath.@Nullable Entry find(String name) {
      lookedFor.add(name);
      return classPath.apply(name);
    }
  }
}
