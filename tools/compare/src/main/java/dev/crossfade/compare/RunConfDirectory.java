package dev.crossfade.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.SiteXml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A configuration directory for one run: links to the operator's files, and a {@code
 * mapred-site.xml} that includes theirs and adds to it. That reaches every job of an unchanged
 * command.
 */
final class RunConfDirectory {
  private static final String SITE = "mapred-site.xml";

  private RunConfDirectory() {}

  static Path write(Path directory, ConfDirectory original, Map<String, String> added)
      throws IOException {
    Files.createDirectories(directory);
    try (Stream<Path> files = Files.list(original.path())) {
      for (Path file : files.filter(file -> !file.endsWith(SITE)).collect(toList())) {
        Files.createSymbolicLink(directory.resolve(file.getFileName()), file);
      }
    }
    Path site = original.path().resolve(SITE);
    String include =
        Files.exists(site)
            ? "<xi:include href=\"" + SiteXml.escape(site.toUri().toString()) + "\"/>\n"
            : "";
    String xml =
        "<configuration xmlns:xi=\"http://www.w3.org/2001/XInclude\">\n"
            + include
            + SiteXml.of(added)
            + "</configuration>\n";
    Files.write(directory.resolve(SITE), xml.getBytes(UTF_8));
    return directory;
  }
}
