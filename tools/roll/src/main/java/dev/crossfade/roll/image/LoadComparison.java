package dev.crossfade.roll.image;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.crossfade.cluster.home.Directories;
import dev.crossfade.roll.image.ImageCheckResult.Verdict;
import dev.crossfade.roll.image.LoaderRun.OutOfHeapException;
import dev.crossfade.roll.image.loader.LoaderFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Compares three loads. The source Hadoop loads the copy. The target loads it too, and saves it. A
 * new JVM of the target loads what was saved. All three must list the same namespace.
 */
final class LoadComparison {
  private final String source;
  private final StorageCopy copy;
  private final WorkDirectory work;
  private final Consumer<String> progress;
  private final long heapBytes;

  private final List<Load> loads = new ArrayList<>();
  private final List<Path> listings = new ArrayList<>();
  private final List<String> differences = new ArrayList<>();

  LoadComparison(
      String source,
      StorageCopy copy,
      WorkDirectory work,
      long heapBytes,
      Consumer<String> progress) {
    this.source = source;
    this.copy = copy;
    this.work = work;
    this.heapBytes = heapBytes;
    this.progress = progress;
  }

  /** Each side must have its settings. */
  ImageCheckResult run(LoaderJvm from, LoaderJvm to) throws IOException, OutOfHeapException {
    LoaderRun reference = start(from.toString(), command(from, "source"), copy);
    if (2 * heapBytes > Heap.spare()) {
      reference.await();
    }
    ProcessBuilder saving = command(to, "target");
    saving.command().add(LoaderFiles.SAVE);
    LoaderRun target = start(to.toString(), saving, copy);
    if (!add(target).hasFailed()) {
      ProcessBuilder reloading = command(to, "reload");
      Files.copy(
          target.file(LoaderFiles.SNAPSHOTTABLE),
          reloading.directory().toPath().resolve(LoaderFiles.SNAPSHOTTABLE));
      add(
          start(
              to + ", on the image that it saved,",
              reloading,
              StorageCopy.ofSavedImage(target.storage())));
    }
    loads.add(0, reference.await());
    listings.add(0, reference.file(LoaderFiles.LISTING));
    return judge();
  }

  private ProcessBuilder command(LoaderJvm jvm, String name) throws IOException {
    Path directory = work.path.resolve(name);
    // A try with a smaller heap may have left it.
    Directories.delete(directory);
    Path conf = directory.resolve("conf");
    LoadSettings.write(requireNonNull(jvm.settings), conf);
    return jvm.command(directory, conf, heapBytes);
  }

  private LoaderRun start(String title, ProcessBuilder command, StorageCopy storage)
      throws IOException {
    progress.accept(title + " is loading, with a heap of " + (heapBytes >> 20) + " MiB");
    return new LoaderRun(title, command, storage, work);
  }

  private Load add(LoaderRun run) throws IOException, OutOfHeapException {
    Load load = run.await();
    loads.add(load);
    listings.add(run.file(LoaderFiles.LISTING));
    return load;
  }

  private ImageCheckResult judge() throws IOException {
    String failures =
        loads.stream()
            .filter(Load::hasFailed)
            .map(load -> load.title + " " + load.failure)
            .collect(joining("; "));
    if (!failures.isEmpty()) {
      return result(Verdict.FAILED, failures);
    }
    Load reference = loads.get(0);
    Load target = loads.get(1);
    if (reference.lastTxId != target.lastTxId) {
      // Hadoop takes an edit that it cannot read for the torn end of an open segment.
      return result(
          Verdict.FAILED,
          String.format(
              "%s replays the edits up to transaction %d, and %s up to %d",
              target.title, target.lastTxId, reference.title, reference.lastTxId));
    }
    for (int i = 1; i < loads.size(); i++) {
      if (!loads.get(i).digest.equals(reference.digest)) {
        differences.addAll(ListingDiff.first(listings.get(0), listings.get(i)));
        return result(
            Verdict.FAILED,
            String.format(
                "%s has another namespace than %s: %s",
                loads.get(i).title,
                reference.title,
                differences.stream().findFirst().orElse("the digests differ")));
      }
    }
    return result(
        Verdict.PASSED,
        String.format(
            "%s loads, saves and reloads the same namespace as %s, from the image at transaction"
                + " %d and %d edits",
            target.title, reference.title, copy.imageTxId, target.lastTxId - copy.imageTxId));
  }

  private ImageCheckResult result(Verdict verdict, String reason) {
    return new ImageCheckResult(source, verdict, reason, loads, differences);
  }
}
