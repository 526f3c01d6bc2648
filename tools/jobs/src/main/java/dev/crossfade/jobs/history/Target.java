package dev.crossfade.jobs.history;

import org.jspecify.annotations.Nullable;

/** The runtimes to which jobs are being moved. */
public final class Target {
  /** Every runtime with Hadoop 3. */
  public static final Target HADOOP_3 = new Target(null);

  private final @Nullable String runtime;

  private Target(@Nullable String runtime) {
    this.runtime = runtime;
  }

  public static Target named(String runtime) {
    return new Target(runtime);
  }

  boolean includes(String name, boolean hasHadoop3) {
    return runtime == null ? hasHadoop3 : runtime.equals(name);
  }

  @Override
  public String toString() {
    return runtime == null ? "Hadoop 3" : runtime;
  }
}
