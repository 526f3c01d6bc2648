package dev.crossfade.yarn.patch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.yarn.launch.ClassPaths;
import dev.crossfade.yarn.local.ChildJvm;
import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.hadoop.io.MD5Hash;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Woven classes for the Hadoops that jobs bring in public archives. Each is woven once on a node,
 * in the background, and until then its containers get the agent. The jars are a job's, so a
 * process of its own reads them, and not the NodeManager.
 */
public final class PublicHadoopPatches {
  private static final Logger LOG = LoggerFactory.getLogger(PublicHadoopPatches.class);
  private static final int MAX_CACHED = 1_000;
  private static final Duration WEAVING_TIMEOUT = Duration.ofMinutes(1);
  private static final String SOURCE = ".source";

  private final Executor background;
  private final Cache<String, CompletableFuture<Optional<DerivedFile>>> woven =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_CACHED).build();

  public PublicHadoopPatches(Executor background) {
    this.background = background;
  }

  /**
   * Empty until the archive is woven, and for good if it is not that Hadoop, or a patch fails.
   *
   * @param runtimeFiles the files beside which to keep the new jar
   */
  public Optional<ContainerPatchFiles> find(
      PublicHadoopArchive hadoop, HadoopVersion version, ContainerPatchFiles runtimeFiles) {
    Optional<Path> directory = runtimeFiles.wovenJar.map(Path::getParent);
    if (!directory.isPresent()) {
      return Optional.empty();
    }
    String key = directory.get() + " " + version + " " + hadoop.entries;
    Path file = directory.get().resolve("_" + MD5Hash.digest(key) + ".jar");
    Optional<DerivedFile> jar =
        requireNonNull(
                woven.get(
                    key,
                    first ->
                        CompletableFuture.supplyAsync(
                            () -> weave(hadoop, version, runtimeFiles, file), background)))
            .getNow(Optional.empty());
    if (jar.isPresent() && !isIntact(jar.get(), key)) {
      woven.invalidate(key);
      return Optional.empty();
    }
    return jar.map(runtimeFiles::with);
  }

  /** It is small, so the launch that finds the last reading too old reads it again. */
  private boolean isIntact(DerivedFile jar, String key) {
    if (jar.isUnchanged() && jar.wasReadWithin(DerivedFile.RECHECK)) {
      return true;
    }
    Optional<DerivedFile> again = jar.readAgain();
    woven.put(key, CompletableFuture.completedFuture(again));
    return again.isPresent();
  }

  private static Optional<DerivedFile> weave(
      PublicHadoopArchive hadoop,
      HadoopVersion version,
      ContainerPatchFiles runtimeFiles,
      Path file) {
    try {
      List<Path> jars =
          hadoop.entries.stream()
              .flatMap(entry -> ClassPaths.expand(entry.toFile()).stream())
              .map(File::toPath)
              .collect(toList());
      if (jars.stream()
          .noneMatch(
              jar ->
                  jar.endsWith("hadoop-common-" + version + ".jar")
                      || jar.endsWith("hadoop-client-api-" + version + ".jar"))) {
        return Optional.empty();
      }
      deleteOrphansIn(requireNonNull(file.getParent()));
      Path source = Paths.get(file + SOURCE);
      Files.deleteIfExists(source);
      Files.createSymbolicLink(source, hadoop.archive);
      List<Path> read = new ArrayList<>(jars);
      read.add(runtimeFiles.agentJar);
      String inputs = FileVersions.of(read).fingerprint(runtimeFiles.off);
      Optional<DerivedFile> kept = DerivedFile.find(file, inputs);
      DerivedFile jar = kept.isPresent() ? kept.get() : runWeaver(jars, runtimeFiles, file, inputs);
      LOG.info(
          "Crossfade has prepared the patches for containers on the Hadoop in {}; {}",
          hadoop.archive,
          jar.note);
      return Optional.of(jar);
    } catch (IOException e) {
      LOG.warn(
          "Cannot patch the Hadoop in {} ahead of time, so its containers go on using the agent:"
              + " {}",
          hadoop.archive,
          Printable.line(e.toString()));
      return Optional.empty();
    }
  }

  /** The NodeManager deletes an archive only when no container uses it. */
  private static void deleteOrphansIn(Path directory) throws IOException {
    try (DirectoryStream<Path> sources = Files.newDirectoryStream(directory, "_*" + SOURCE)) {
      for (Path source : sources) {
        if (Files.notExists(source)) {
          DerivedFile.delete(Paths.get(source.toString().replaceFirst("\\.source$", "")));
          Files.delete(source);
        }
      }
    }
  }

  private static DerivedFile runWeaver(
      List<Path> jars, ContainerPatchFiles runtimeFiles, Path woven, String inputs)
      throws IOException {
    Path draft = woven.resolveSibling("_draft");
    List<String> arguments = new ArrayList<>();
    Collections.addAll(
        arguments,
        "-Xmx128m",
        "-XX:+UseSerialGC",
        "-cp",
        runtimeFiles.agentJar.toString(),
        "dev.crossfade.agent.WovenJar",
        draft.toString(),
        runtimeFiles.off);
    jars.forEach(jar -> arguments.add(jar.toString()));
    try {
      String outcomes =
          ChildJvm.run(
              Paths.get(System.getProperty("java.home")),
              arguments,
              woven.resolveSibling("_said"),
              WEAVING_TIMEOUT);
      return DerivedFile.ensure(woven, inputs, Files.readAllBytes(draft), outcomes);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
