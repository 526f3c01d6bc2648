package dev.crossfade.yarn.patch;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Optional;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.apache.hadoop.io.MD5Hash;

/**
 * The agent's jar as it was when the node started. The node keeps its content, so whatever becomes
 * of the installed file, containers get the one release that the plugin came with.
 */
final class AgentJar {
  private final Path installed;
  private final FileVersions version;
  private final byte[] content;

  /** It counts by its content, as an installer may put the same jar down again. */
  final String digest;

  AgentJar(Path installed) {
    this.installed = installed.toAbsolutePath();
    this.version = FileVersions.of(installed);
    try {
      content = Files.readAllBytes(installed);
      requireIntact();
    } catch (IOException | IllegalArgumentException e) {
      throw new CrossfadeException(
          String.format("%s: %s is damaged (%s). Install it again", Names.AGENT_JAR, installed, e),
          e);
    }
    digest = MD5Hash.digest(content).toString();
  }

  /** The stream checks each entry's checksum, which a class loader does not. */
  private void requireIntact() throws IOException {
    try (ZipFile index = new ZipFile(installed.toFile());
        ZipInputStream entries = new ZipInputStream(new ByteArrayInputStream(content))) {
      int intact = 0;
      while (entries.getNextEntry() != null) {
        intact++;
      }
      if (intact != index.size()) {
        throw new IOException("only " + intact + " of its " + index.size() + " entries are there");
      }
    }
  }

  DerivedFile copyInto(Path directory) throws IOException {
    return DerivedFile.ensure(directory.resolve(ContainerPatchFiles.AGENT), digest, content, "");
  }

  /** The installed file, unless it has changed since. */
  Optional<Path> installed() {
    return version.areCurrent() ? Optional.of(installed) : Optional.empty();
  }

  /** The same, if any user's JVM can take it from an option. */
  Optional<Path> installedForJobs() {
    return installed().filter(jar -> jar.toString().matches("[^\\s=]+") && isPublic(jar));
  }

  private static boolean isPublic(Path file) {
    try {
      PosixFilePermission needed = PosixFilePermission.OTHERS_READ;
      for (Path path = file.toRealPath(); path != null; path = path.getParent()) {
        if (!Files.getPosixFilePermissions(path).contains(needed)) {
          return false;
        }
        needed = PosixFilePermission.OTHERS_EXECUTE;
      }
      return true;
    } catch (IOException gone) {
      return false;
    }
  }
}
