package dev.crossfade.it.library;

import java.util.function.Supplier;

/** What a job ships with {@code -libjars}, and nowhere else. */
public final class Library implements Supplier<String> {
  @Override
  public String get() {
    return "library loaded";
  }
}
