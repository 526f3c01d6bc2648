package dev.crossfade.roll.image;

import dev.crossfade.cluster.conf.Login;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.roll.image.LoaderRun.OutOfHeapException;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/**
 * Checks that a NameNode can go from one Hadoop to another, on a copy of its image and edits. A
 * call blocks for about as long as three starts of that NameNode. An interrupt ends it.
 */
public final class ImageCheck {
  /** Five times what a NameNode needs to stay out of safe mode. */
  public static final long DEFAULT_RESERVED_BYTES = 512L << 20;

  private final LoaderJvm from;
  private final LoaderJvm to;
  private final String agent;
  private final Map<String, String> overrides;
  private final Consumer<String> progress;
  private Path workParent = Paths.get(System.getProperty("java.io.tmpdir"));
  private long reservedBytes = DEFAULT_RESERVED_BYTES;
  private boolean keep;
  private long heapBytes;

  /**
   * Prepares a check.
   *
   * @param agent the agent of the source side, if it or the running NameNode has one
   * @param overrides settings for both sides, over those that they have
   */
  public ImageCheck(
      LoaderJvm from,
      LoaderJvm to,
      String agent,
      Map<String, String> overrides,
      Consumer<String> progress) {
    this.from = from;
    this.to = to;
    this.agent = agent;
    this.overrides = overrides;
    this.progress = progress;
  }

  /** Where the copy goes, how much of that disk must stay free, and whether the copy stays. */
  public ImageCheck workIn(Path parent, long reservedBytes, boolean keep) {
    this.workParent = parent;
    this.reservedBytes = reservedBytes;
    this.keep = keep;
    return this;
  }

  /** The heap of each JVM, or 0 to choose it by the size of the copy. */
  public ImageCheck heap(long bytes) {
    heapBytes = bytes;
    return this;
  }

  /**
   * Checks the NameNodes with these ids, hosts or RPC addresses. With none named, it checks all
   * that do not run the target already. It returns at least one result.
   */
  public List<ImageCheckResult> ofNameNodes(Configuration conf, List<String> names)
      throws IOException {
    Login.require();
    List<ImageCheckResult> results = new ArrayList<>();
    try (Web web = new Web(conf)) {
      ImageSources sources = new ImageSources(conf, web);
      boolean skipMoved = names.isEmpty() && !from.version().sameMinorAs(to.version());
      for (LiveNameNode nameNode : sources.named(names)) {
        if (skipMoved && ImageSources.runs(nameNode, to.version())) {
          progress.accept(nameNode + " already runs the target's release line");
          continue;
        }
        try {
          results.add(check(sources.of(nameNode, from.version())));
        } catch (IOException | CrossfadeException e) {
          results.add(ImageCheckResult.notChecked(nameNode, describe(e)));
        }
      }
    }
    if (results.isEmpty()) {
      results.add(
          ImageCheckResult.notChecked("the cluster", "no NameNode runs Hadoop " + from.version()));
    }
    return results;
  }

  /** Checks the latest image in some storage directories, with the edits in all of them. */
  public ImageCheckResult ofStorage(List<Path> directories, Configuration conf) {
    return check(new DiskStorage(directories, conf));
  }

  private ImageCheckResult check(ImageSource source) {
    try (WorkDirectory work = new WorkDirectory(workParent, reservedBytes, keep)) {
      Configuration site = source.settings();
      boolean hasAgent = source.hasAgent().orElse(from.agent != null);
      LoaderJvm first = from.with(hasAgent ? agent : null, settingsOf(from, site));
      progress.accept("Copying the image and edits of " + source + " to " + work.path);
      StorageCopy copy = source.copy(work, Files.createDirectory(work.path.resolve("copy")));
      return load(source, copy, work, first, to.with(to.agent, settingsOf(to, site)));
    } catch (IOException | CrossfadeException e) {
      return ImageCheckResult.notChecked(source, describe(e));
    }
  }

  private Configuration settingsOf(LoaderJvm jvm, Configuration site) {
    Configuration own = new Configuration(jvm.settings == null ? site : jvm.settings);
    overrides.forEach(own::set);
    return own;
  }

  /** If the estimate of the heap is too low, as for a compressed image, it tries all there is. */
  private ImageCheckResult load(
      ImageSource source, StorageCopy copy, WorkDirectory work, LoaderJvm first, LoaderJvm second)
      throws IOException {
    long most = heapBytes > 0 ? heapBytes : Heap.spare();
    long heap = heapBytes > 0 ? heapBytes : Math.min(Heap.estimateFor(copy), most);
    while (true) {
      try {
        return new LoadComparison(source.toString(), copy, work, heap, progress).run(first, second);
      } catch (OutOfHeapException e) {
        if (heap == most) {
          throw new CrossfadeException(
              "a heap of "
                  + (heap >> 20)
                  + " MiB is too small for this namespace. "
                  + (heapBytes > 0
                      ? "Give a larger --heap"
                      : "This host has no more free memory, so run the check on a larger one"),
              e);
        }
        work.stopProcesses();
        heap = most;
      }
    }
  }

  private static String describe(Exception failure) {
    boolean ours = failure instanceof CrossfadeException || failure.getClass() == IOException.class;
    return Printable.line(
        ours ? String.valueOf(failure.getMessage()) : Printable.withoutTrace(failure));
  }
}
