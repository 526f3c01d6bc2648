package dev.crossfade.cli.print;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Gauges in Prometheus's text format, with no timestamps, as node_exporter requires. */
public final class PrometheusText {
  private final String[] commonLabels;
  private final List<Gauge> gauges = new ArrayList<>();

  /** Every sample gets these labels. Names and values take turns. */
  public PrometheusText(String... commonLabels) {
    this.commonLabels = commonLabels.clone();
  }

  /** Declares a gauge. It is left out if it gets no sample. */
  public Gauge gauge(String name, String help) {
    Gauge gauge = new Gauge(name, help);
    gauges.add(gauge);
    return gauge;
  }

  /** The samples of one name, which the format wants side by side. */
  public final class Gauge {
    private final String name;
    private final String help;
    private final StringBuilder samples = new StringBuilder();

    private Gauge(String name, String help) {
      this.name = name;
      this.help = help;
    }

    /**
     * Adds a sample, unless its value is unknown.
     *
     * @param labels names and values in turn
     */
    public void set(@Nullable Number value, String... labels) {
      if (value == null) {
        return;
      }
      StringJoiner all = new StringJoiner(",", name + "{", "} ");
      for (String[] pairs : new String[][] {commonLabels, labels}) {
        for (int i = 0; i < pairs.length; i += 2) {
          all.add(pairs[i] + "=\"" + escape(pairs[i + 1]) + '"');
        }
      }
      samples.append(all).append(new BigDecimal(value.toString()).toPlainString()).append('\n');
    }
  }

  private static String escape(String value) {
    return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (Gauge gauge : gauges) {
      if (gauge.samples.length() > 0) {
        text.append(String.format("# HELP %1$s %2$s\n# TYPE %1$s gauge\n", gauge.name, gauge.help));
        text.append(gauge.samples);
      }
    }
    return text.toString();
  }
}
