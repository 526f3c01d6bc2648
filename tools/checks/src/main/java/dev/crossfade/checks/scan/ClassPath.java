package dev.crossfade.checks.scan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/** The classes of a job or of a runtime. Of two with one name, the first counts. */
final class ClassPath implements Closeable {
  private static final int MAX_ENTRIES = 2_000_000;
  static final long MAX_ENTRY_BYTES = 16L << 20;
  private static final long MAX_TOTAL_BYTES = 4L << 30;

  private static final String SERVICES = "META-INF/services/";
  private static final String CLASS = ".class";
  private static final Pattern CLASS_DIRECTORY = Pattern.compile("^((BOOT|WEB)-INF/)?classes/");
  private static final Pattern NESTED_JAR = Pattern.compile("((BOOT|WEB)-INF/)?lib/[^/]+\\.jar");

  private final List<Jar> jars = new ArrayList<>();

  /** The jars that are in no other. */
  final List<Jar> outerJars = new ArrayList<>();

  private final List<Path> unpacked = new ArrayList<>();
  private final Map<String, Entry> classes = new HashMap<>();

  /** The classes whose name an earlier one has. */
  final List<Entry> duplicates = new ArrayList<>();

  /** The classes that a multi-release jar has for later Java releases. */
  final List<Entry> versioned = new ArrayList<>();

  /** The files and directories from which no class was taken, each with the reason. */
  final List<String> leftOut = new ArrayList<>();

  /** The files in {@code META-INF/services}. */
  final List<Entry> services = new ArrayList<>();

  /** The malformed class files that were met so far. */
  final Set<String> unreadable = new ConcurrentSkipListSet<>();

  private final Map<String, Optional<ClassOutline>> outlines = new ConcurrentHashMap<>();

  /** Null unless other class paths may have the same jars. */
  private final @Nullable ParsedJars shared;

  private final Map<Jar, ParsedJars.Classes> parsed = new HashMap<>();
  private long entries;
  private long bytes;

  /** A file in a jar. */
  static final class Entry {
    final Jar jar;
    final ZipEntry file;

    Entry(Jar jar, ZipEntry file) {
      this.jar = jar;
      this.file = file;
    }

    byte[] read() {
      return jar.read(file);
    }

    String location() {
      return jar.locationOf(file);
    }
  }

  private ClassPath(List<Path> files, @Nullable ParsedJars shared) throws IOException {
    this.shared = shared;
    try {
      for (Path file : files) {
        Jar jar = new Jar(String.valueOf(file.getFileName()), file);
        outerJars.add(jar);
        add(jar, true);
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  static ClassPath of(HadoopHome runtime) throws IOException {
    return new ClassPath(runtime.jarsOn(runtime.classPath()), null);
  }

  static ClassPath ofJars(List<Path> jars) throws IOException {
    return new ClassPath(jars, null);
  }

  /** Each argument is a jar, or a directory of jars. */
  static ClassPath ofJob(List<Path> arguments, @Nullable ParsedJars shared) throws IOException {
    JobJars given = new JobJars(arguments);
    ClassPath job = new ClassPath(given.files, shared);
    job.leftOut.addAll(given.leftOut);
    if (job.classes.isEmpty()) {
      job.close();
      List<Path> names = arguments.stream().map(Path::getFileName).collect(toList());
      throw new CrossfadeException("found no class in a jar in " + Printable.quote("" + names));
    }
    return job;
  }

  /** Hadoop unpacks the jars in a jar's {@code lib}, and not the jars in those. */
  private void add(Jar jar, boolean outer) throws IOException {
    jars.add(jar);
    entries += jar.size();
    if (entries > MAX_ENTRIES) {
      throw new CrossfadeException(
          Printable.line(jar.name) + " exceeds the limit of 2,000,000 files");
    }
    share(jar, outer);
    List<ZipEntry> nested = new ArrayList<>();
    boolean hasClass = false;
    for (ZipEntry file : jar.entries()) {
      String name = file.getName();
      if (name.endsWith(CLASS)) {
        addClass(withinLimit(jar, file, MAX_ENTRY_BYTES));
        hasClass = true;
      } else if (name.startsWith(SERVICES) && !file.isDirectory()) {
        services.add(withinLimit(jar, file, MAX_ENTRY_BYTES));
      } else if (outer && NESTED_JAR.matcher(name).matches() && !name.contains("/._")) {
        nested.add(withinLimit(jar, file, MAX_TOTAL_BYTES).file);
      } else if (name.endsWith(".jar") && !name.contains("/._")) {
        leftOut.add(
            jar.locationOf(file) + ": a nested jar that Hadoop does not put on a class path");
      }
    }
    if (!hasClass && nested.isEmpty()) {
      leftOut.add(jar.name + ": it has no class");
    }
    for (ZipEntry file : nested) {
      Path copy = Files.createTempFile("crossfade-scan-", ".jar");
      unpacked.add(copy);
      jar.copy(file, copy);
      add(new Jar(jar.name + "!" + file.getName(), copy), false);
    }
  }

  private void share(Jar jar, boolean outer) throws IOException {
    if (shared != null) {
      parsed.put(jar, shared.of(jar, !outer));
    }
  }

  private Entry withinLimit(Jar jar, ZipEntry file, long limit) {
    bytes += file.getSize();
    if (file.getSize() < 0 || file.getSize() > limit || bytes > MAX_TOTAL_BYTES) {
      throw new CrossfadeException(
          jar.locationOf(file)
              + " exceeds the limit of 16 MiB for a class, or of 4 GiB for all classes and nested"
              + " jars");
    }
    return new Entry(jar, file);
  }

  private void addClass(Entry entry) {
    String path = entry.file.getName();
    // This runs for every class of both Hadoops, and the test is quicker than the pattern.
    if (path.contains("classes/")) {
      path = CLASS_DIRECTORY.matcher(path).replaceFirst("");
    }
    if (path.startsWith("__MACOSX/") || path.endsWith("module-info.class")) {
      return;
    }
    String name = path.substring(0, path.length() - CLASS.length());
    if (name.startsWith("META-INF/versions/")) {
      versioned.add(entry);
    } else if (classes.putIfAbsent(name, entry) != null) {
      duplicates.add(entry);
    }
  }

  /** Internal names, as are all names of classes in this package. */
  Set<String> names() {
    return classes.keySet();
  }

  boolean has(String name) {
    return classes.containsKey(name);
  }

  Entry entryOf(String name) {
    return requireNonNull(classes.get(name), name);
  }

  /** A class file or any other, as a class loader would find it. */
  @Nullable Entry find(String file) {
    if (file.endsWith(CLASS)) {
      return classes.get(file.substring(0, file.length() - CLASS.length()));
    }
    for (Jar jar : jars) {
      ZipEntry found = jar.find(file);
      if (found != null && found.getSize() <= MAX_ENTRY_BYTES) {
        return new Entry(jar, found);
      }
    }
    return null;
  }

  /** Negative if the class is missing. */
  long checksumOf(String name) {
    return has(name) ? entryOf(name).file.getCrc() : -1;
  }

  /** Null also for a file that no JVM would load under that name. */
  @Nullable ClassOutline outlineOf(String name) {
    Optional<ClassOutline> known = outlines.get(name);
    if (known == null) {
      known =
          Optional.ofNullable(parseEntry(name, this::outlineIn))
              .filter(outline -> outline.name.equals(name));
      outlines.put(name, known);
    }
    return known.orElse(null);
  }

  private ClassOutline outlineIn(Entry entry) {
    ParsedJars.Classes known = parsed.get(entry.jar);
    return known == null ? ClassOutline.of(entry.read()) : known.outlineOf(entry);
  }

  /** What the class uses of those that are wanted. Null if it is missing or malformed. */
  @Nullable Set<Use> usesOf(String name, Predicate<String> isWanted) {
    return parseEntry(
        name,
        entry -> {
          ParsedJars.Classes known = parsed.get(entry.jar);
          return known == null
              ? CodeUses.in(entry.read(), isWanted)
              : known.usesOf(entry, isWanted);
        });
  }

  /** Null if the class is missing or malformed. */
  <T> @Nullable T parse(String name, Function<byte[], T> parser) {
    return parseEntry(name, entry -> parser.apply(entry.read()));
  }

  private <T> @Nullable T parseEntry(String name, Function<Entry, T> parser) {
    Entry entry = classes.get(name);
    if (entry == null) {
      return null;
    }
    try {
      return parser.apply(entry);
    } catch (IllegalArgumentException
        | IndexOutOfBoundsException
        | NegativeArraySizeException
        | NullPointerException
        | ClassCastException malformed) {
      // ASM does not validate.
      unreadable.add(entry.location());
      return null;
    }
  }

  boolean isUnreadable(Entry entry) {
    return !unreadable.isEmpty() && unreadable.contains(entry.location());
  }

  List<Path> files() {
    return jars.stream().map(jar -> jar.file).collect(toList());
  }

  @Override
  public void close() throws IOException {
    for (Jar jar : jars) {
      jar.close();
    }
    for (Path copy : unpacked) {
      Files.delete(copy);
    }
  }
}
