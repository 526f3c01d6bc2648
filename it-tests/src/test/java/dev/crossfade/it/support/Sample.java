package dev.crossfade.it.support;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** Measurements of one thing. */
public final class Sample {
  private final List<Double> values = new ArrayList<>();

  public Sample add(double value) {
    values.add(value);
    return this;
  }

  public double median() {
    return quantile(0.5);
  }

  public double quantile(double share) {
    List<Double> sorted = values.stream().sorted().toList();
    double place = (sorted.size() - 1) * share;
    return (sorted.get((int) Math.floor(place)) + sorted.get((int) Math.ceil(place))) / 2;
  }

  /** Each value divided by the other's of the same round. */
  public Sample over(Sample other) {
    Sample ratios = new Sample();
    for (int i = 0; i < values.size(); i++) {
      ratios.add(values.get(i) / other.values.get(i));
    }
    return ratios;
  }

  /** The median, and the quartiles around it. */
  @Override
  public String toString() {
    return "%s (%s to %s)".formatted(round(median()), round(quantile(0.25)), round(quantile(0.75)));
  }

  private static String round(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(value < 1000 ? 3 : 4)).toPlainString();
  }
}
