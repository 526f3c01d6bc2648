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
    return values.stream().sorted().toList().get((int) (values.size() * share));
  }

  /** The median, and the quartiles around it. */
  @Override
  public String toString() {
    return "%.0f (%.0f to %.0f, n=%d)"
        .formatted(median(), quantile(0.25), quantile(0.75), values.size());
  }
}
