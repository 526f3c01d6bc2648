package dev.crossfade.yarn.patch;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import dev.crossfade.yarn.local.LocalDirectories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The node's directory of woven classes, with a copy of the agent. It is on a NodeManager's local
 * disk, and is kept in step with the runtimes' jars.
 */
public final class PatchDirectory {
  private static final Logger LOG = LoggerFactory.getLogger(PatchDirectory.class);

  private final AgentJar agent;
  private final String off;
  private final LocalDirectories directories;
  private final Map<String, State> byRuntime = new ConcurrentHashMap<>();

  /**
   * A directory that is filled on first use.
   *
   * @param off the ids of patches to leave out
   * @throws CrossfadeException if the agent's jar is damaged
   */
  public PatchDirectory(Path agent, String off, LocalDirectories directories) {
    this.agent = new AgentJar(agent);
    this.off = off;
    this.directories = directories;
  }

  /**
   * For the node's start. Full disks are no reason to stop it.
   *
   * @throws CrossfadeException if a patch does not fit a runtime
   */
  public void prepare(List<HadoopRuntime> runtimes) {
    renew(runtimes, State::isUpToDate);
    for (HadoopRuntime runtime : runtimes) {
      State state = requireNonNull(byRuntime.get(runtime.name()));
      if (state.classes == null) {
        throw new CrossfadeException(state.fault);
      }
    }
  }

  /**
   * For a launch. It looks at the files that it gives and at the jars that they stand in for, and
   * makes them again if one has changed.
   *
   * @throws CrossfadeException if the container cannot have its patches
   */
  public ContainerPatchFiles filesFor(HadoopRuntime runtime) {
    State state = byRuntime.get(runtime.name());
    if (state == null || !state.servesLaunch()) {
      renew(Collections.singletonList(runtime), State::servesLaunch);
      state = requireNonNull(byRuntime.get(runtime.name()));
    }
    if (state.files == null) {
      throw new CrossfadeException(state.fault);
    }
    return state.files;
  }

  /**
   * For a timer. It looks at every jar, and now and then reads the files again. Returns why some
   * runtime's containers would fail.
   */
  public Optional<String> refresh(List<HadoopRuntime> runtimes) {
    renew(runtimes, State::isUpToDate);
    return runtimes.stream()
        .map(runtime -> requireNonNull(byRuntime.get(runtime.name())))
        .filter(state -> state.files == null)
        .map(state -> state.fault)
        .findFirst();
  }

  /** Several runtimes share one start of Byte Buddy. */
  private synchronized void renew(List<HadoopRuntime> runtimes, Predicate<State> isGood) {
    List<HadoopRuntime> stale = new ArrayList<>(runtimes);
    stale.removeIf(runtime -> stateOf(runtime).filter(isGood).isPresent());
    if (stale.isEmpty()) {
      return;
    }
    Optional<Path> copy =
        directories.onFirstDisk(directory -> agent.copyInto(directory).path, new ArrayList<>());
    try (InProcessWeaver weaver =
        new InProcessWeaver(copy.isPresent() ? copy : agent.installed())) {
      for (HadoopRuntime runtime : stale) {
        State before = byRuntime.get(runtime.name());
        State now = stateNow(runtime, before, copy.map(Path::getParent), weaver);
        byRuntime.put(runtime.name(), now);
        logChange(runtime, before, now);
      }
    } catch (IOException e) {
      LOG.warn("Cannot close the agent's jar: {}", e.toString());
    }
  }

  private Optional<State> stateOf(HadoopRuntime runtime) {
    return Optional.ofNullable(byRuntime.get(runtime.name()));
  }

  private State stateNow(
      HadoopRuntime runtime,
      @Nullable State before,
      Optional<Path> directory,
      InProcessWeaver weaver) {
    if (before != null && before.classes != null && before.inputs.areCurrent()) {
      return install(before.inputs, before.classes);
    }
    FileVersions inputs = FileVersions.of(Collections.emptyList());
    try {
      inputs = FileVersions.of(runtime.jarsAndTheirDirectories());
      return install(inputs, new WovenClasses(runtime, inputs, agent, off, directory, weaver));
    } catch (CrossfadeException e) {
      return new State(inputs, null, null, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      return new State(inputs, null, null, "cannot patch " + runtime + ": " + e);
    }
  }

  /** Without a disk, containers get the installed agent, which only slows their start. */
  private State install(FileVersions inputs, WovenClasses classes) {
    List<String> failures = new ArrayList<>();
    Optional<ContainerPatchFiles> files =
        directories.onFirstDisk(
            directory ->
                ContainerPatchFiles.of(classes.copyInto(directory), agent.copyInto(directory), off),
            failures);
    if (files.isPresent()) {
      return new State(inputs, classes, files.get(), "");
    }
    return new State(
        inputs,
        classes,
        agent
            .installedForJobs()
            .map(jar -> ContainerPatchFiles.ofInstalledAgent(jar, off))
            .orElse(null),
        LocalDirectories.describe("the patches", failures));
  }

  private static void logChange(HadoopRuntime runtime, @Nullable State before, State now) {
    if (before != null && before.classes == now.classes && before.fault.equals(now.fault)) {
      return;
    }
    if (now.files == null) {
      LOG.error("Containers on {} cannot be patched: {}", runtime, now.fault);
    } else if (now.fault.isEmpty()) {
      LOG.info(
          "Crossfade has prepared the patches for containers on {}; {}",
          runtime,
          now.files.outcomes);
    } else {
      LOG.warn(
          "Containers on {} are patched by the installed crossfade-agent.jar, which slows their"
              + " start, because {}",
          runtime,
          now.fault);
    }
  }

  /** What became of one runtime's jars. A failure to weave is kept too, as it takes a second. */
  private static final class State {
    final FileVersions inputs;
    final @Nullable WovenClasses classes;
    final @Nullable ContainerPatchFiles files;
    final String fault;
    private final long madeAt = System.nanoTime();

    State(
        FileVersions inputs,
        @Nullable WovenClasses classes,
        @Nullable ContainerPatchFiles files,
        String fault) {
      this.inputs = inputs;
      this.classes = classes;
      this.files = files;
      this.fault = fault;
    }

    boolean servesLaunch() {
      return classes == null
          ? inputs.areCurrent()
          : files != null && files.isUnchanged() && classes.originals.areCurrent();
    }

    boolean isUpToDate() {
      return System.nanoTime() - madeAt < DerivedFile.RECHECK.toNanos()
          && inputs.areCurrent()
          && (files == null ? classes == null : files.isUnchanged());
    }
  }
}
