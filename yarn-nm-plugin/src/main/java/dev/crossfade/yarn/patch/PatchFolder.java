package dev.crossfade.yarn.patch;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopRuntime;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The node's folder of woven classes, with a copy of the agent. It is on a NodeManager's local
 * disk.
 */
public final class PatchFolder {
  private static final Logger LOG = LoggerFactory.getLogger(PatchFolder.class);

  private final Path agent;
  private final String off;
  private final List<Path> localDirs = new ArrayList<>();
  private final Map<String, PatchKit> kits = new ConcurrentHashMap<>();

  /**
   * A folder that is filled on first use.
   *
   * @param off the ids of patches to leave out
   */
  public PatchFolder(Path agent, String off, Configuration conf) {
    this.agent = agent;
    this.off = off;
    for (String dir : conf.getTrimmedStrings(YarnConfiguration.NM_LOCAL_DIRS)) {
      localDirs.add(Paths.get(new org.apache.hadoop.fs.Path(dir).toUri().getPath()));
    }
  }

  /**
   * Weaves only if the files are missing or stale, as after an upgrade or the loss of a disk.
   *
   * @throws CrossfadeException if a patch fails, or no disk takes the files
   */
  public PatchKit kitFor(HadoopRuntime runtime) {
    PatchKit kit = kits.get(runtime.name());
    return kit != null && kit.isIntact() ? kit : prepare(Collections.singletonList(runtime)).get(0);
  }

  /** The same for several runtimes, with one start of Byte Buddy. */
  public synchronized List<PatchKit> prepare(List<HadoopRuntime> runtimes) {
    String failures = "";
    for (Path localDir : localDirs) {
      Path folder = localDir.resolve(PatchKit.FOLDER);
      try (AgentJar weaver = new AgentJar(agent)) {
        List<PatchKit> prepared = new ArrayList<>();
        for (HadoopRuntime runtime : runtimes) {
          prepared.add(install(runtime, folder, weaver));
        }
        return prepared;
      } catch (IOException e) {
        failures += " " + folder + ": " + e + ".";
      }
    }
    throw new CrossfadeException(
        "no folder of " + YarnConfiguration.NM_LOCAL_DIRS + " takes the patches." + failures);
  }

  private PatchKit install(HadoopRuntime runtime, Path folder, AgentJar weaver) throws IOException {
    Path woven = folder.resolve(runtime.name() + ".jar");
    Path agentCopy = folder.resolve(PatchKit.AGENT);
    List<Path> jars = runtime.jars();
    String inputs = fingerprint(jars);
    Optional<String> outcomes = outcomesIfMadeFrom(inputs, woven);
    if (!outcomes.isPresent() || !Files.isReadable(agentCopy)) {
      Files.setPosixFilePermissions(
          Files.createDirectories(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
        outcomes = Optional.of(weaver.weave(runtime, jars, off, zip));
        zip.setComment(inputs + outcomes.get());
      }
      publish(agentCopy, Files.readAllBytes(agent));
      publish(woven, bytes.toByteArray());
    }
    LOG.info("Crossfade gives containers on {} {}", runtime, outcomes.get());
    PatchKit kit = new PatchKit(woven, agentCopy, off, outcomes.get());
    kits.put(runtime.name(), kit);
    return kit;
  }

  /** The agent counts by its content, as its builds all carry the same time. */
  private String fingerprint(List<Path> jars) throws IOException {
    return Fingerprint.of(off + MD5Hash.digest(Files.readAllBytes(agent)), jars) + " ";
  }

  /** Reads every entry, so that a damaged jar is made again. */
  private static Optional<String> outcomesIfMadeFrom(String inputs, Path woven) {
    try (ZipFile zip = new ZipFile(woven.toFile());
        ZipInputStream entries = new ZipInputStream(Files.newInputStream(woven))) {
      int readable = 0;
      while (entries.getNextEntry() != null) {
        readable++;
      }
      return Optional.ofNullable(readable == zip.size() ? zip.getComment() : null)
          .filter(comment -> comment.startsWith(inputs))
          .map(comment -> comment.substring(inputs.length()));
    } catch (IOException missingOrDamaged) {
      return Optional.empty();
    }
  }

  /** By a rename, so that a running container keeps the file that it has open. */
  static void publish(Path file, byte[] content) throws IOException {
    Path draft = Files.write(file.resolveSibling(file.getFileName() + ".new"), content);
    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
