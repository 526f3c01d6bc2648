package dev.crossfade.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hadoop.http.HtmlQuoting;

/** One page of HTML, with no script and nothing to fetch. */
public final class HtmlPage {
  private final StringBuilder page = new StringBuilder();

  /**
   * Begins the page, up to its first heading.
   *
   * @param styles a resource beside {@code owner}, which adds to the styles of all pages
   */
  public HtmlPage(String title, Class<?> owner, String styles) throws IOException {
    add("<!DOCTYPE html><html lang=en><meta charset=utf-8><title>%s</title>", title);
    add(
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src"
            + " 'unsafe-inline'\"><meta name=viewport content='width=device-width'><style>");
    addResource(HtmlPage.class, "page.css");
    addResource(owner, styles);
    add("</style><h1>%s</h1>", title);
  }

  private void addResource(Class<?> owner, String name) throws IOException {
    try (InputStream in = owner.getResourceAsStream(name)) {
      page.append(new String(Streams.readUpTo(in, Integer.MAX_VALUE), UTF_8));
    }
  }

  /** Each value takes the place of a {@code %s}. It is escaped, so none can become markup. */
  public void add(String markup, Object... values) {
    page.append(
        String.format(Locale.ROOT, markup, Stream.of(values).map(HtmlPage::escape).toArray()));
  }

  private static String escape(Object value) {
    return HtmlQuoting.quoteHtmlChars(Printable.line(value.toString()));
  }

  /** One of the large figures in a {@code dl}. */
  public void addFigure(String name, Object value) {
    add("<div><dt>%s</dt><dd>%s</dd></div>", name, value);
  }

  /** The whole page. */
  @Override
  public String toString() {
    return page + "</html>\n";
  }
}
