package dev.crossfade.yarn.patch;

import dev.crossfade.yarn.launch.ClassPaths;
import dev.crossfade.yarn.launch.PendingLaunch;
import dev.crossfade.yarn.launch.ShellText;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.jspecify.annotations.Nullable;

/** A Hadoop in a public archive, such as MapReduce's framework, which many jobs may share. */
public final class PublicHadoopArchive {
  /** The first entry of the class path that leads into the archive. */
  final String firstEntry;

  /** The unpacked directory. The NodeManager never changes it, and never reuses its path. */
  final Path archive;

  /** This node's paths for those entries, in their order. */
  final List<Path> entries;

  private PublicHadoopArchive(String firstEntry, Path archive, List<Path> entries) {
    this.firstEntry = firstEntry;
    this.archive = archive;
    this.entries = entries;
  }

  /** Reads no file. Each is only a candidate, until its jars are looked at. */
  public static List<PublicHadoopArchive> candidatesIn(PendingLaunch launch) {
    List<PublicHadoopArchive> found = new ArrayList<>();
    // Loose jars could come first, and then the archive's classes are not the ones that load.
    if (launch.resources().keySet().stream().anyMatch(link -> link.matches("hadoop-.*\\.jar"))) {
      return found;
    }
    String[] classPath = ClassPaths.entriesIn(launch.environment);
    launch.localFiles.forEach(
        (copy, links) ->
            links.stream()
                .filter(link -> isPublicArchive(launch.resources().get(link)))
                .forEach(
                    link ->
                        at(link, Paths.get(copy.toUri().getPath()), classPath)
                            .ifPresent(found::add)));
    return found;
  }

  private static boolean isPublicArchive(@Nullable LocalResource resource) {
    return resource != null
        && resource.getVisibility() == LocalResourceVisibility.PUBLIC
        && resource.getType() == LocalResourceType.ARCHIVE;
  }

  static Optional<PublicHadoopArchive> at(String link, Path archive, String[] classPath) {
    List<String> written = new ArrayList<>();
    List<Path> entries = new ArrayList<>();
    for (String entry : classPath) {
      Optional<String> inside =
          ShellText.shippedPath(entry).filter(path -> path.startsWith(link + "/"));
      if (inside.isPresent()) {
        if (!inside.get().matches("[\\w./*+-]+") || inside.get().contains("..")) {
          return Optional.empty();
        }
        written.add(entry);
        entries.add(Paths.get(archive.toString(), inside.get().substring(link.length())));
      }
    }
    return written.stream()
        .findFirst()
        .map(first -> new PublicHadoopArchive(first, archive, entries));
  }
}
