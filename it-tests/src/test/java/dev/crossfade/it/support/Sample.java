package dev.crossfade.it.support;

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

  private double quantile(double share) {
    List<Double> sorted = values.stream().sorted().toList();
    double place = (sorted.size() - 1) * share;
    return (sorted.get((int) Math.floor(place)) + sorted.get((int) Math.ceil(place))) / 2;
  }

  /** The median, and the quartiles around it. */
  @Override
  public String toString() {
    return "%.0f (%.0f to %.0f, n=%d)"
        .formatted(median(), quantile(0.25), quantile(0.75), values.size());
  }
}
