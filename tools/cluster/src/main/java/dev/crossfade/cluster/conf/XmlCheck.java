package dev.crossfade.cluster.conf;

import dev.crossfade.selector.CrossfadeException;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Looks over a file and what it includes before Hadoop parses it. Hadoop's parsers have no size
 * limit, overflow their stack on a cycle, and may quote a secret in their complaint.
 */
final class XmlCheck {
  private static final long MAX_BYTES = 32L << 20;
  private static final int MAX_FILES = 1000;
  private static final String XINCLUDE = "http://www.w3.org/2001/XInclude";

  /** A parser quotes what follows a stray {@code &} or {@code <}, which may be in a password. */
  private static final Pattern QUOTED_TEXT = Pattern.compile("\"([^\"]*)\"");

  private static final Pattern MARKUP =
      Pattern.compile(
          "[</]*(configuration|property|name|value|final|description|source|xi(:\\w+)?)?[^\\w]{0,12}");

  private final Path directory;
  private final Set<Path> open = new HashSet<>();
  private long bytes;
  private int files;

  XmlCheck(Path directory) {
    this.directory = directory;
  }

  void check(Path file) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new CrossfadeException(file + " is not a file that can be read");
    }
    bytes += Files.size(file);
    if (bytes > MAX_BYTES || ++files > MAX_FILES) {
      throw new CrossfadeException(
          file
              + " is past the limit for a site file with all that it includes: 32 MiB in 1,000"
              + " files");
    }
    if (!open.add(file.toRealPath())) {
      throw new CrossfadeException(file + " includes itself");
    }
    for (String href : includesOf(file)) {
      Optional<Path> included = locate(href, file);
      if (included.isPresent()) {
        check(included.get());
      }
    }
    open.remove(file.toRealPath());
  }

  /** Empty for what is remote or missing. Hadoop then fetches it, falls back or complains. */
  private Optional<Path> locate(String href, Path from) {
    String local = href.replaceFirst("^file:(//)?", "");
    return Stream.of(from.resolveSibling(local), directory.resolve(local))
        .filter(Files::exists)
        .findFirst();
  }

  private static List<String> includesOf(Path file) throws IOException {
    List<String> includes = new ArrayList<>();
    DefaultHandler handler =
        new DefaultHandler() {
          @Override
          public void startElement(String uri, String name, String qualified, Attributes given) {
            String href = given.getValue("href");
            if (uri.equals(XINCLUDE) && href != null && !"text".equals(given.getValue("parse"))) {
              includes.add(href);
            }
          }
        };
    try {
      SAXParserFactory factory = SAXParserFactory.newInstance();
      factory.setNamespaceAware(true);
      factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      factory.newSAXParser().parse(file.toFile(), handler);
    } catch (SAXParseException e) {
      throw new CrossfadeException(
          String.format(
              "%s, line %d: %s",
              file, Math.max(1, e.getLineNumber()), withoutText(String.valueOf(e.getMessage()))));
    } catch (SAXException | ParserConfigurationException | CharConversionException e) {
      throw new CrossfadeException(file + " is not XML that can be read: " + e.getMessage(), e);
    }
    return includes;
  }

  private static String withoutText(String complaint) {
    Matcher quoted = QUOTED_TEXT.matcher(complaint);
    StringBuffer safe = new StringBuffer();
    while (quoted.find()) {
      quoted.appendReplacement(safe, MARKUP.matcher(quoted.group(1)).matches() ? "$0" : "\"...\"");
    }
    return quoted.appendTail(safe).toString();
  }
}
