package dev.crossfade.checks.scan;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * What has been parsed of the jars of many jobs, by their content, so that a library which they all
 * ship is parsed once. When its share of the heap is full, it forgets the jars used longest ago.
 */
final class ParsedJars {
  private static final long BYTES_PER_CLASS = 4 << 10;
  private static final long MAX_BYTES = 512L << 20;

  private final long capacity =
      Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 4) / BYTES_PER_CLASS;
  private final Predicate<String> mayBeWanted;
  private final Map<ByteBuffer, Classes> byDigest = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<Path, ByteBuffer> digests = new HashMap<>();
  private long size;

  /** Uses of the classes that fail the test are not kept. */
  ParsedJars(Predicate<String> mayBeWanted) {
    this.mayBeWanted = mayBeWanted;
  }

  /** The classes of one jar, by their files' names. */
  final class Classes {
    private final int files;
    private final Map<String, ClassOutline> outlines = new ConcurrentHashMap<>();
    private final Map<String, Use[]> uses = new ConcurrentHashMap<>();

    /** The classes of a jar have most of their uses in common. */
    private final Map<Use, Use> distinct = new ConcurrentHashMap<>();

    private Classes(int files) {
      this.files = files;
    }

    ClassOutline outlineOf(ClassPath.Entry entry) {
      return outlines.computeIfAbsent(entry.file.getName(), first -> ClassOutline.of(entry.read()));
    }

    Set<Use> usesOf(ClassPath.Entry entry, Predicate<String> isWanted) {
      Set<Use> wanted = new HashSet<>();
      for (Use use : uses.computeIfAbsent(entry.file.getName(), first -> parseUses(entry))) {
        if (isWanted.test(use.owner)) {
          wanted.add(use);
        }
      }
      return wanted;
    }

    private Use[] parseUses(ClassPath.Entry entry) {
      return CodeUses.in(entry.read(), mayBeWanted).stream()
          .map(use -> distinct.computeIfAbsent(use, first -> use))
          .toArray(Use[]::new);
    }
  }

  /** A temporary file's path may come again with other content. */
  Classes of(Jar jar, boolean temporary) throws IOException {
    ByteBuffer digest = temporary ? null : digests.get(jar.file.toRealPath());
    if (digest == null) {
      digest = digestOf(jar.file);
      if (!temporary) {
        digests.put(jar.file.toRealPath(), digest);
      }
    }
    Classes classes = byDigest.get(digest);
    if (classes == null) {
      classes = new Classes(jar.size());
      size += classes.files;
      for (Iterator<Classes> oldest = byDigest.values().iterator();
          size > capacity && oldest.hasNext();
          oldest.remove()) {
        size -= oldest.next().files;
      }
      byDigest.put(digest, classes);
    }
    return classes;
  }

  private static ByteBuffer digestOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      byte[] buffer = new byte[1 << 16];
      for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
        digest.update(buffer, 0, count);
      }
      return ByteBuffer.wrap(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
