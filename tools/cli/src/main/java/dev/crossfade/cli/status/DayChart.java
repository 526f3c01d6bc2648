package dev.crossfade.cli.status;

import dev.crossfade.cli.print.HtmlPage;
import dev.crossfade.jobs.status.Share;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * A chart of two ratios over days. The lines differ in their dashes, and not only in colour. The
 * labels are HTML, so they keep their size on a phone.
 */
final class DayChart {
  private static final double[] ROUND_PEAKS = {0.02, 0.05, 0.1, 0.2, 0.5};

  private final String title;
  private final List<Share> days;
  private final long first;
  private final long last;

  /** By name, each line's values by the day since 1970. */
  private final Map<String, NavigableMap<Long, Double>> lines = new LinkedHashMap<>();

  /** It needs at least one day. */
  DayChart(String title, List<Share> days) {
    this.title = title;
    this.days = days;
    first = dayOf(days.get(0));
    last = dayOf(days.get(days.size() - 1));
  }

  private static long dayOf(Share day) {
    return LocalDate.parse(day.name).toEpochDay();
  }

  DayChart line(String name, Function<Share, @Nullable Double> valueOf) {
    NavigableMap<Long, Double> values = new TreeMap<>();
    for (Share day : days) {
      Double value = valueOf.apply(day);
      if (value != null) {
        values.put(dayOf(day), value);
      }
    }
    lines.put(name, values);
    return this;
  }

  /** The lowest round ratio that no value exceeds. */
  double roundedPeak() {
    double peak =
        lines.values().stream().flatMap(it -> it.values().stream()).reduce(0.0, Math::max);
    return DoubleStream.of(ROUND_PEAKS).filter(round -> round >= peak).findFirst().orElse(1);
  }

  void addTo(HtmlPage page, double top) {
    page.add("<figure><figcaption><h2>%s</h2>", title);
    int number = 0;
    for (String name : lines.keySet()) {
      page.add(
          "<span><svg aria-hidden=true><path class=line%s d='M2,6H30'/></svg> %s</span>",
          ++number, name);
    }
    page.add(
        "</figcaption><div class=y><span>%s</span><span>%s</span><span>0%%</span></div><svg"
            + " role=img aria-label='%s' viewBox='0 0 100 100' preserveAspectRatio=none><path"
            + " class=grid d='M0,0H100M0,50H100M0,100H100'/>",
        label(top), label(top / 2), title);
    number = 0;
    for (NavigableMap<Long, Double> values : lines.values()) {
      addLine(page, ++number, values, top);
    }
    page.add("</svg><div class=x><span>%s</span>", LocalDate.ofEpochDay(first));
    if (last > first) {
      page.add("<span>%s</span>", LocalDate.ofEpochDay(last));
    }
    page.add("</div></figure>");
  }

  private static String label(double ratio) {
    return Wording.percent(ratio).replace(".0%", "%");
  }

  /** A day without a value is a gap, and one between two gaps is a dot. */
  private void addLine(HtmlPage page, int number, NavigableMap<Long, Double> values, double top) {
    StringBuilder line = new StringBuilder();
    StringBuilder dots = new StringBuilder();
    values.forEach(
        (day, value) -> {
          double x = last == first ? 50 : 100.0 * (day - first) / (last - first);
          String point = String.format(Locale.ROOT, "%.2f,%.2f", x, 100 * (1 - value / top));
          if (values.containsKey(day - 1)) {
            line.append('L').append(point);
          } else if (values.containsKey(day + 1)) {
            line.append('M').append(point);
          } else {
            dots.append('M').append(point).append("h.01");
          }
        });
    page.add(
        "<path class=line%1$s d='%2$s'/><path class='line%1$s dot' d='%3$s'/>", number, line, dots);
  }
}
