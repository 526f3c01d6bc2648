package dev.crossfade.cluster.message;

import java.util.Optional;

/** Explains the failure of Hadoop's login on a JDK without {@code Subject.getSubject}. */
public final class UnusableJdk {
  private UnusableJdk() {}

  /** The explanation, if that caused the failure. */
  public static Optional<String> behind(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnsupportedOperationException
          && String.valueOf(cause.getMessage()).startsWith("getSubject is")) {
        return Optional.of(
            "Hadoop's client cannot log in on Java "
                + System.getProperty("java.specification.version")
                + ", which is at "
                + System.getProperty("java.home")
                + ". Set JAVA_HOME to Java 8, 11 or 17");
      }
    }
    return Optional.empty();
  }
}
