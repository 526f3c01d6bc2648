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
  private final @Nullable String hadoop2Client;
  private final @Nullable HadoopVersion oldLibraries;
  private final Basis basis;
  private final Provenance provenance;

  public Decision(
      String runtime, HadoopVersion version, @Nullable HadoopVersion ownHadoop, String reason) {
    this(runtime, version, ownHadoop, reason, null, null, Basis.UNKNOWN, Provenance.UNKNOWN);
  }

  private Decision(
      String runtime,
      HadoopVersion version,
      @Nullable HadoopVersion ownHadoop,
      String reason,
      @Nullable String hadoop2Client,
      @Nullable HadoopVersion oldLibraries,
      Basis basis,
      Provenance provenance) {
    this.basis = basis;
    this.provenance = provenance;
    this.hadoop2Client = hadoop2Client;
    this.oldLibraries = oldLibraries;
    this.runtime = runtime;
    this.version = version;
    this.ownHadoop = ownHadoop;
    this.reason = Printable.line(reason);
  }

  static Decision of(HadoopRuntime runtime, Basis basis, String reason) {
    return new Decision(runtime.name(), runtime.version(), null, reason)
        .with(basis, Provenance.UNKNOWN);
  }

  public Decision with(Basis basis, Provenance provenance) {
    return new Decision(
        runtime, version, ownHadoop, reason, hadoop2Client, oldLibraries, basis, provenance);
  }

  /** The same, with what the application keeps of Hadoop 2 while it runs on Hadoop 3. */
  public Decision forOldJob(Optional<String> client, Optional<HadoopVersion> libraries) {
    return new Decision(
        runtime,
        version,
        ownHadoop,
        reason,
        client.orElse(null),
        libraries.orElse(null),
        basis,
        provenance);
  }

  /** Whether it runs on Hadoop 3, and a Hadoop 2 client has submitted it or the job that did. */
  public boolean hasHadoop2Client() {
    return hadoop2Client != null;
  }

  /** That client, as a value of {@code CROSSFADE_CLIENT}. */
  public Optional<String> hadoop2Client() {
    return Optional.ofNullable(hadoop2Client);
  }

  /** The Hadoop 2 whose libraries its containers borrow. */
  public Optional<HadoopVersion> oldLibraries() {
    return Optional.ofNullable(oldLibraries);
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

  public Basis basis() {
    return basis;
  }

  public Provenance provenance() {
    return provenance;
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
