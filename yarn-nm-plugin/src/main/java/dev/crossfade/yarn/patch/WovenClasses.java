package dev.crossfade.yarn.patch;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** A runtime's patched classes, in memory, with the versions of the jars that they came from. */
final class WovenClasses {
  /** Where the woven jar keeps the classes of Hadoop's tools. */
  private static final String TOOLS = "crossfade-tools/";

  private final String fileName;
  private final String fingerprint;
  private final byte[] jar;
  private final String outcomes;

  /** The few jars whose classes these replace, which each launch can afford to look at. */
  final FileVersions originals;

  /**
   * Weaves, unless an earlier start left the result in the directory.
   *
   * @param inputs taken before the jars are read, so that one which changes meanwhile shows later
   */
  WovenClasses(
      HadoopRuntime runtime,
      FileVersions inputs,
      AgentJar agent,
      String off,
      Optional<Path> directory,
      InProcessWeaver weaver)
      throws IOException {
    fileName = runtime.name() + ".jar";
    fingerprint = inputs.fingerprint(agent.digest + off);
    List<Path> jars = runtime.jars();
    Optional<DerivedFile> kept =
        directory.flatMap(present -> DerivedFile.find(present.resolve(fileName), fingerprint));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if (kept.isPresent()) {
      Files.copy(kept.get().path, bytes);
      outcomes = kept.get().note;
    } else {
      runtime.home().requireSameMinor();
      try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
        outcomes = weaver.weave(runtime, jars, off, zip);
      }
    }
    jar = bytes.toByteArray();
    originals = inputs.only(originalsOf(jar, jars));
  }

  private static List<Path> originalsOf(byte[] woven, List<Path> jars) throws IOException {
    Set<String> classes = new HashSet<>();
    try (ZipInputStream entries = new ZipInputStream(new ByteArrayInputStream(woven))) {
      for (ZipEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
        classes.add(entry.getName().replace(TOOLS, ""));
      }
    }
    List<Path> originals = new ArrayList<>();
    for (Path jar : jars.stream().filter(WovenClasses::isHadoops).collect(toList())) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        if (classes.stream().anyMatch(name -> zip.getEntry(name) != null)) {
          originals.add(jar);
        }
      } catch (ZipException beingReplaced) {
        originals.add(jar);
      }
    }
    return originals;
  }

  private static boolean isHadoops(Path jar) {
    return jar.toFile().getName().startsWith("hadoop") && Files.isRegularFile(jar);
  }

  DerivedFile copyInto(Path directory) throws IOException {
    return DerivedFile.ensure(directory.resolve(fileName), fingerprint, jar, outcomes);
  }
}
