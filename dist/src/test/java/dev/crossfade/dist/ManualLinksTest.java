package dev.crossfade.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;

/**
 * The manual is also read in the unpacked distribution, where most of the source tree is absent.
 */
class ManualLinksTest {
  private static final Path ROOT = Path.of("..");
  private static final String INCLUDES_FROM_ROOT =
      "//*[local-name()='fileSet'][*[local-name()='directory']='..']//*[local-name()='include']";
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!\\w+:)([^)#]*)#?([^)]*)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

  @Test
  void everyLinkLeadsToAShippedFileAndHeading() throws Exception {
    assertThat(brokenLinks(shippedFiles())).isEmpty();
  }

  @Test
  void theReadmeLinksToEveryPage() throws Exception {
    Map<Path, String> files = shippedFiles();
    String readme = files.get(Path.of("README.md"));

    assertThat(files.keySet())
        .filteredOn(file -> file.startsWith("docs"))
        .isNotEmpty()
        .allSatisfy(file -> assertThat(readme).contains("](" + file + ")"));
  }

  @Test
  void aMissingFileOrHeadingIsFound() {
    Map<Path, String> files = new HashMap<>();
    files.put(Path.of("docs/b.md"), "## A task's `start`\n```sh\n# comment\n```\n");
    files.put(
        Path.of("docs/a.md"),
        "[1](b.md#a-tasks-start) [2](b.md#comment) [3](../pom.xml) [4](#top) [5](https://a.b/c)");

    assertThat(brokenLinks(files))
        .containsExactly(
            "docs/a.md: ](b.md#comment)", "docs/a.md: ](../pom.xml)", "docs/a.md: ](#top)");
  }

  /** What the assembly takes from the source tree: each page with its text, other files empty. */
  private static Map<Path, String> shippedFiles() throws IOException, XPathExpressionException {
    XPathNodes includes =
        XPathFactory.newInstance()
            .newXPath()
            .evaluateExpression(
                INCLUDES_FROM_ROOT, new InputSource("src/assembly.xml"), XPathNodes.class);
    Map<Path, String> files = new TreeMap<>();
    for (Node include : includes) {
      Path glob = ROOT.resolve(include.getTextContent());
      try (DirectoryStream<Path> matches =
          Files.newDirectoryStream(glob.getParent(), glob.getFileName().toString())) {
        for (Path file : matches) {
          files.put(
              ROOT.relativize(file), file.toString().endsWith(".md") ? Files.readString(file) : "");
        }
      }
    }
    return files;
  }

  private static List<String> brokenLinks(Map<Path, String> files) {
    List<String> broken = new ArrayList<>();
    for (Path page : files.keySet()) {
      for (var link : RELATIVE_LINK.matcher(prose(files.get(page))).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        String text = files.get(target.normalize());
        String anchor = link.group(2);
        if (text == null || !(anchor.isEmpty() || anchors(text).contains(anchor))) {
          broken.add(page + ": " + link.group());
        }
      }
    }
    return broken;
  }

  /** The anchors that GitHub gives a page's headings. */
  private static List<String> anchors(String page) {
    return HEADING
        .matcher(prose(page))
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String prose(String page) {
    return CODE_BLOCK.matcher(page).replaceAll("");
  }
}
