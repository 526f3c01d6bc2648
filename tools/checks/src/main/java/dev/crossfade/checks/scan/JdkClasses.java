package dev.crossfade.checks.scan;

import dev.crossfade.selector.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The classes of the JDK that runs the scan. A JVM takes these before any on its class path. */
final class JdkClasses {
  private static final Pattern PACKAGES =
      Pattern.compile("(javax?|jdk|sun|com/sun|org/(w3c|xml|ietf|omg))/");
  private static final Map<String, Optional<ClassOutline>> OUTLINES = new ConcurrentHashMap<>();

  private JdkClasses() {}

  static @Nullable ClassOutline outlineOf(String name) {
    return PACKAGES.matcher(name).lookingAt()
        ? OUTLINES.computeIfAbsent(name, JdkClasses::read).orElse(null)
        : null;
  }

  private static Optional<ClassOutline> read(String name) {
    ClassLoader jdk = ClassLoader.getSystemClassLoader().getParent();
    try (InputStream in = jdk.getResourceAsStream(name + ".class")) {
      return in == null
          ? Optional.empty()
          : Optional.of(ClassOutline.of(Streams.readUpTo(in, Integer.MAX_VALUE)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
