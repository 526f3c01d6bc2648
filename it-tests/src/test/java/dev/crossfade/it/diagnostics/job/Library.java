package dev.crossfade.it.diagnostics.job;

/** Classes that the job is built against, and that differ in the jar that it runs with. */
public final class Library {
  private Library() {}

  /** Its method has another name there. */
  public static final class Changed {
    private Changed() {}

    static void oldName() {}
  }

  /** It is not there. */
  public static final class Gone {}

  /** It is built for a later Java there. */
  public static final class TooNew {}
}
