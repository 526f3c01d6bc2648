package dev.crossfade.selector.runtime;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Streams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** A Hadoop version, Apache's ({@code 3.3.6}) or a vendor's ({@code 2.7.3.2.6.5.0-292}). */
public final class HadoopVersion implements Comparable<HadoopVersion> {
  private static final Pattern SHAPE =
      Pattern.compile("\\d{1,4}\\.\\d{1,4}([.+_-][\\w.+-]{0,40})?");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

  private final String text;
  private final List<Long> numbers = new ArrayList<>();

  private HadoopVersion(String text) {
    this.text = text;
    Matcher number = NUMBER.matcher(text);
    while (number.find()) {
      numbers.add(Long.parseLong(number.group()));
    }
  }

  public static HadoopVersion of(String text) {
    return tryParse(text)
        .orElseThrow(
            () -> new CrossfadeException(Printable.quote(text) + " is not a Hadoop version"));
  }

  public static Optional<HadoopVersion> tryParse(String text) {
    return SHAPE.matcher(text).matches() ? Optional.of(new HadoopVersion(text)) : Optional.empty();
  }

  /** The version that Hadoop's {@code VersionInfo} would report from this jar, if it has one. */
  public static Optional<HadoopVersion> inJar(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry entry = zip.getEntry("common-version-info.properties");
      if (entry == null) {
        return Optional.empty();
      }
      // The jar may be a job's, and the entry may inflate without end.
      try (InputStream in = zip.getInputStream(entry)) {
        Properties info = new Properties();
        info.load(new ByteArrayInputStream(Streams.readUpTo(in, 8192)));
        return tryParse(info.getProperty("version", "").trim());
      }
    }
  }

  /** The major version: 2 or 3. */
  public int line() {
    return numbers.get(0).intValue();
  }

  /** Whether the two differ in no more than their maintenance release, as 3.3.5 and 3.3.6 do. */
  public boolean sameMinorAs(HadoopVersion other) {
    return numbers.subList(0, 2).equals(other.numbers.subList(0, 2));
  }

  @Override
  public int compareTo(HadoopVersion other) {
    for (int i = 0; i < Math.min(numbers.size(), other.numbers.size()); i++) {
      int order = numbers.get(i).compareTo(other.numbers.get(i));
      if (order != 0) {
        return order;
      }
    }
    int order = Integer.compare(numbers.size(), other.numbers.size());
    return order != 0 ? order : text.compareTo(other.text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HadoopVersion && text.equals(((HadoopVersion) other).text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
