package dev.crossfade.roll.journal;

import static java.util.stream.Collectors.toList;

import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.selector.CrossfadeException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The local directory of one cluster's rolls: their journals, logs and reports, and the lock. */
public final class RollDirectory {
  private static final Pattern JOURNAL = Pattern.compile("\\d{4}-[a-z]+\\.jsonl");

  /** The lock's file has one byte for the runner, and one that any process may test. */
  private static final long RUNNER = 0;

  private static final long SIGN = 1;

  private final Path directory;

  public RollDirectory(Path directory) {
    this.directory = directory.toAbsolutePath().normalize();
  }

  /** Shuts out other processes until it is closed, or this one ends. */
  public Closeable lock() throws IOException {
    FileChannel file =
        FileChannel.open(
            Files.createDirectories(directory).resolve("lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE);
    if (file.tryLock(RUNNER, 1, false) == null) {
      file.close();
      throw new CrossfadeException("a roll is running from " + directory + ". Pause it first");
    }
    file.lock(SIGN, 1, false);
    Files.deleteIfExists(pauseFile());
    return file;
  }

  /** Asked by a process that does not hold the lock. */
  public boolean isRunning() throws IOException {
    try (FileChannel file = FileChannel.open(directory.resolve("lock"))) {
      return file.tryLock(SIGN, 1, true) == null;
    } catch (NoSuchFileException neverRun) {
      return false;
    }
  }

  public void askToPause() throws IOException {
    Files.write(pauseFile(), new byte[0]);
  }

  public boolean isAskedToPause() {
    return Files.exists(pauseFile());
  }

  private Path pauseFile() {
    return directory.resolve("pause");
  }

  public Journal begin(RollPlan plan) throws IOException {
    int last = latestFile().map(file -> Integer.parseInt(nameOf(file).substring(0, 4))).orElse(0);
    return Journal.create(
        directory.resolve(String.format(Locale.ROOT, "%04d-%s.jsonl", last + 1, plan.goal)), plan);
  }

  public Journal reopen() throws IOException {
    return new Journal(requireLatest());
  }

  public Optional<RollState> latest() throws IOException {
    return latestFile().isPresent() ? Optional.of(read()) : Optional.empty();
  }

  /** Every roll, from the first. */
  public List<RollState> history() throws IOException {
    List<RollState> rolls = new ArrayList<>();
    for (Path file : journals()) {
      rolls.add(Journal.read(file));
    }
    return rolls;
  }

  public RollState read() throws IOException {
    return Journal.read(requireLatest());
  }

  /** A name for something that belongs to the latest roll, such as {@code .html}. */
  public Path besideJournal(String ending) throws IOException {
    return directory.resolve(nameOf(requireLatest()).replace(".jsonl", ending));
  }

  private Path requireLatest() throws IOException {
    return latestFile()
        .orElseThrow(
            () -> new CrossfadeException("no roll has begun: " + directory + " has no journal"));
  }

  private Optional<Path> latestFile() throws IOException {
    return journals().stream().max(Comparator.naturalOrder());
  }

  private List<Path> journals() throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(file -> JOURNAL.matcher(nameOf(file)).matches())
          .sorted()
          .collect(toList());
    } catch (NoSuchFileException neverRun) {
      return Collections.emptyList();
    }
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }

  @Override
  public String toString() {
    return directory.toString();
  }
}
