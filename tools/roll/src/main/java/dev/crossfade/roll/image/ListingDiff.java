package dev.crossfade.roll.image;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.message.Listing;
import dev.crossfade.roll.image.loader.ListingEntry;
import dev.crossfade.selector.Printable;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Names the first entries in which two listings differ. It holds one entry of each at a time. */
final class ListingDiff {
  private static final int MOST_ENTRIES = 10;
  private static final int MOST_FIELDS = 4;

  private ListingDiff() {}

  /** Each says what the second listing has, and then what the first one has. */
  static List<String> first(Path expected, Path actual) throws IOException {
    List<String> found = new ArrayList<>();
    try (DataInputStream wanted = open(expected);
        DataInputStream got = open(actual)) {
      ListingEntry a = next(wanted);
      ListingEntry b = next(got);
      while (found.size() < MOST_ENTRIES) {
        if (a != null && (b == null || ListingEntry.ORDER.compare(a, b) < 0)) {
          found.add(Printable.line(a.name()) + " is missing");
          a = next(wanted);
        } else if (b != null && (a == null || ListingEntry.ORDER.compare(a, b) > 0)) {
          found.add(Printable.line(b.name()) + " is extra");
          b = next(got);
        } else if (a != null && b != null) {
          if (!a.fields().equals(b.fields())) {
            found.add(
                Printable.line(a.name() + " has " + onlyIn(b, a) + " in place of " + onlyIn(a, b)));
          }
          a = next(wanted);
          b = next(got);
        } else {
          break;
        }
      }
    }
    return found;
  }

  private static String onlyIn(ListingEntry entry, ListingEntry other) {
    Set<String> shared = new HashSet<>(fieldsOf(other));
    List<String> own =
        fieldsOf(entry).stream().filter(field -> !shared.contains(field)).collect(toList());
    return own.isEmpty() ? "nothing" : Listing.some(own, MOST_FIELDS);
  }

  private static List<String> fieldsOf(ListingEntry entry) {
    return Arrays.asList(entry.fields().split(String.valueOf(ListingEntry.FIELD_SEPARATOR), -1));
  }

  private static DataInputStream open(Path listing) throws IOException {
    return new DataInputStream(
        new BufferedInputStream(new GZIPInputStream(Files.newInputStream(listing), 1 << 16)));
  }

  private static @Nullable ListingEntry next(DataInputStream in) throws IOException {
    in.mark(1);
    if (in.read() < 0) {
      return null;
    }
    in.reset();
    return ListingEntry.readFrom(in);
  }
}
