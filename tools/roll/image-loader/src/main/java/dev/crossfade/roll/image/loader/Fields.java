package dev.crossfade.roll.image.loader;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;

/** Builds the text of a {@link ListingEntry}. */
final class Fields {
  private static final int HASH_BYTES = 8;

  private final StringBuilder text = new StringBuilder();

  Fields add(String name, @Nullable Object value) {
    if (text.length() > 0) {
      text.append(ListingEntry.FIELD_SEPARATOR);
    }
    text.append(name).append('=').append(value);
    return this;
  }

  /** For a value that must not show in a report. */
  Fields addHashOf(String name, byte[] value) {
    return add(name, "#" + Hex.encodeHexString(Arrays.copyOf(sha256().digest(value), HASH_BYTES)));
  }

  /** Goes on from a finished text. */
  static Fields after(String fields) {
    Fields more = new Fields();
    more.text.append(fields);
    return more;
  }

  static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
