package dev.crossfade.cluster.message;

import static java.util.stream.Collectors.joining;

import java.util.Collection;

/** Keeps a list of thousands of daemons to a line. */
public final class Listing {
  private Listing() {}

  /** Such as {@code a, b and 7 more}. */
  public static String some(Collection<?> all, int most) {
    String first = all.stream().limit(most).map(Object::toString).collect(joining(", "));
    return all.size() > most ? first + " and " + (all.size() - most) + " more" : first;
  }
}
