package dev.crossfade.cluster.home;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The value of {@code --from} or {@code --to}: a release to fetch, or a home on this machine. */
public final class HadoopChoice {
  private final HadoopVersion version;
  private final @Nullable HadoopHome home;

  private HadoopChoice(HadoopVersion version, @Nullable HadoopHome home) {
    this.version = version;
    this.home = home;
  }

  /**
   * Checks the value, so that a mistake shows before anything is fetched.
   *
   * @param supported the minor releases to accept, or none to accept any
   */
  public static HadoopChoice of(String option, String value, String... supported) {
    try {
      HadoopChoice choice = parse(value.trim());
      if (supported.length > 0
          && Stream.of(supported).map(HadoopVersion::of).noneMatch(choice.version::sameMinorAs)) {
        throw new CrossfadeException(
            "Hadoop " + choice.version + " is not a release of " + String.join(" or ", supported));
      }
      return choice;
    } catch (CrossfadeException e) {
      throw e.at(option);
    }
  }

  private static HadoopChoice parse(String value) {
    if (Files.isDirectory(Paths.get(value))) {
      HadoopHome home = HadoopHome.at(Paths.get(value));
      return new HadoopChoice(home.version(), home);
    }
    if (!DistributionCache.isVersion(value)) {
      throw new CrossfadeException(
          Printable.quote(value) + " is neither a full version, such as 3.3.6, nor a directory");
    }
    return new HadoopChoice(HadoopVersion.of(value), null);
  }

  /** Its files, for reading. */
  public HadoopHome home(Consumer<String> progress) throws IOException {
    return home != null ? home : HadoopHome.at(fetch(progress).home());
  }

  /** Its files, for a sandbox to run. */
  public Distribution fetch(Consumer<String> progress) throws IOException {
    if (home != null) {
      return new Distribution(
          version.toString(), home.root(), home.classPath(), home.homeVariables());
    }
    DistributionCache cache = DistributionCache.ofUser();
    if (!cache.has(version.toString())) {
      progress.accept("Fetching Hadoop " + version + " through Maven, once");
    }
    return cache.get(version.toString());
  }
}
