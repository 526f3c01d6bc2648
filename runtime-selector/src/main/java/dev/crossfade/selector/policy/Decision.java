package dev.crossfade.selector.policy;

import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The runtime of an application, and why. */
public final class Decision {
  private final String runtime;
  private final HadoopVersion version;
  private final @Nullable HadoopVersion ownHadoop;
  private final String reason;

  public Decision(
      String runtime, HadoopVersion version, @Nullable HadoopVersion ownHadoop, String reason) {
    this.runtime = runtime;
    this.version = version;
    this.ownHadoop = ownHadoop;
    this.reason = Printable.line(reason);
  }

  static Decision of(HadoopRuntime runtime, String reason) {
    return new Decision(runtime.name(), runtime.version(), null, reason);
  }

  public String runtime() {
    return runtime;
  }

  /** The runtime's Hadoop version on the node that decided. */
  public HadoopVersion version() {
    return version;
  }

  /** The Hadoop that a self-contained application loads instead of the runtime's. */
  public Optional<HadoopVersion> ownHadoop() {
    return Optional.ofNullable(ownHadoop);
  }

  public String reason() {
    return reason;
  }

  /** One line for people. */
  @Override
  public String toString() {
    return ownHadoop == null
        ? String.format("%s (Hadoop %s), because %s", runtime, version, reason)
        : String.format(
            "%s (self-contained: its own Hadoop %s, with this runtime's JDK and native libraries),"
                + " because %s",
            runtime, ownHadoop, reason);
  }
}
