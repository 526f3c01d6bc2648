package dev.crossfade.selector.state;

import dev.crossfade.selector.CrossfadeException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/**
 * Pins, as {@code pins/APPLICATION/PIN} in the state directory. An application's id holds its
 * ResourceManager's start time, so YARN clusters can share the directory.
 */
public final class PinStore {
  static final String DIRECTORY = "pins";

  private static final Pattern APPLICATION = Pattern.compile("application_(\\d{1,18})_(\\d{1,9})");

  private final StateDirectory state;
  private final Path directory;

  public PinStore(StateDirectory state) {
    this.state = state;
    this.directory = new Path(state.root(), DIRECTORY);
  }

  public static Optional<ApplicationId> parseApplicationId(String text) {
    Matcher id = APPLICATION.matcher(text);
    return id.matches()
        ? Optional.of(
            ApplicationId.newInstance(Long.parseLong(id.group(1)), Integer.parseInt(id.group(2))))
        : Optional.empty();
  }

  /** Takes one NameNode call, which also works in safe mode. */
  public Optional<Pin> find(ApplicationId application) throws IOException {
    List<FileStatus> entries = state.list(pathOf(application));
    if (entries.isEmpty()) {
      return Optional.empty();
    }
    try {
      if (entries.size() > 1) {
        throw new CrossfadeException(
            "the directory holds " + entries.size() + " pins, but an application has only one");
      }
      return Optional.of(Pin.decode(entries.get(0).getPath().getName()));
    } catch (CrossfadeException e) {
      throw e.at(pathOf(application).toString());
    }
  }

  /** Pins the application unless it has a pin. Returns the pin that holds, whoever wrote it. */
  public Pin pinIfAbsent(ApplicationId application, Pin pin) throws IOException {
    String name = pin.encode();
    if (state.createWith(pathOf(application), name)) {
      return Pin.decode(name);
    }
    return find(application)
        .orElseThrow(() -> new IOException(pathOf(application) + " exists, but holds no pin"));
  }

  /** Throws as the writing of a pin would, and leaves nothing behind. */
  public void probeWrite() throws IOException {
    state.files().delete(state.draftWith(directory, "probe"), true);
  }

  /** Says whether there was a pin to delete. */
  public boolean delete(ApplicationId application) throws IOException {
    return state.files().delete(pathOf(application), true);
  }

  /** Lists the pinned applications, and deletes drafts that a dying node left behind. */
  public List<ApplicationId> listAndDeleteOldDrafts() throws IOException {
    List<ApplicationId> applications = new ArrayList<>();
    List<FileStatus> listing = state.list(directory);
    for (FileStatus entry : listing) {
      parseApplicationId(entry.getPath().getName()).ifPresent(applications::add);
    }
    state.deleteOldDrafts(listing);
    return applications;
  }

  /**
   * Says whether this node should clean up: yes for the first node of the cluster to ask in each
   * period. Two that ask at once may both get a yes, which only repeats work.
   */
  public boolean claimCleanup(String cluster, Duration period) throws IOException {
    Path marker = new Path(directory, "_swept-" + cluster);
    try {
      if (!StateDirectory.isOlder(
          state.files().getFileStatus(marker).getModificationTime(), period)) {
        return false;
      }
      state.files().setTimes(marker, System.currentTimeMillis(), -1);
    } catch (FileNotFoundException neverCleaned) {
      state.mkdirs(marker);
    }
    return true;
  }

  private Path pathOf(ApplicationId application) {
    return new Path(directory, application.toString());
  }
}
