package dev.crossfade.roll.image.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

/** Lists what a namespace holds beside its tree: counters, cache directives and tokens. */
final class SectionLister {
  /** Hadoop 2.7 leaves it out of every image, also of those that it loads again itself. */
  private static final String POOL_EXPIRY = "maxRelativeExpiry";

  private final List<ListingEntry> entries = new ArrayList<>();

  private SectionLister() {}

  static void list(Namesystem namesystem, ListingWriter out) throws IOException {
    SectionLister sections = new SectionLister();
    sections.add("counters", namesystem.counters());
    Object cache = namesystem.cacheDirectives();
    sections.add("cache manager", fieldsOf(part(cache, "section")));
    sections.addEach("cache pool", part(cache, "pools"), "getPoolName");
    sections.addEach("cache directive", part(cache, "directives"), "getId");
    Object secrets = namesystem.delegationTokens();
    sections.add("delegation token manager", fieldsOf(part(secrets, "section")));
    sections.addEach("delegation key", part(secrets, "keys"), "getId");
    sections.addEach("delegation token", part(secrets, "tokens"), "getSequenceNumber");
    sections.entries.sort(ListingEntry.ORDER);
    for (ListingEntry entry : sections.entries) {
      out.add(entry);
    }
  }

  private void addEach(String kind, Object messages, String idGetter) {
    for (Object message : (List<?>) messages) {
      Object id = HadoopMember.method(message.getClass(), idGetter).get(message);
      add(kind + " " + id, fieldsOf(message));
    }
  }

  private void add(String name, Fields fields) {
    entries.add(new ListingEntry(name, Views.PRESENT, "", fields.toString()));
  }

  private static Object part(Object state, String name) {
    return HadoopMember.field(state.getClass(), name).get(state);
  }

  /** By its text form, as each release line has its own Protobuf classes. */
  private static Fields fieldsOf(Object message) {
    Fields fields = new Fields();
    // Protobuf 2 prints this one byte as it is, and Protobuf 3 escapes it.
    String text = message.toString().replace("\177", "\\177");
    try (Scanner lines = new Scanner(text)) {
      while (lines.hasNextLine()) {
        String[] field = lines.nextLine().trim().split(": ", 2);
        if (field[0].equals("key")) {
          fields.addHashOf(field[0], field[1].getBytes(UTF_8));
        } else if (field.length == 2 && !field[0].equals(POOL_EXPIRY)) {
          fields.add(field[0], field[1]);
        }
      }
    }
    return fields;
  }
}
