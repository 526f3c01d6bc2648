package dev.crossfade.selector.record;

import java.util.Optional;
import java.util.regex.Pattern;

/** Why an application failed, as its diagnostics tell it. */
public final class FailureCause {
  /** Not ExceptionInInitializerError, which only wraps whatever an initializer threw. */
  private static final Pattern LINKAGE =
      Pattern.compile(
          "java\\.lang\\.(ClassNotFound|TypeNotPresent|NoSuchMethod|NoSuchField"
              + "|reflect\\.InaccessibleObject)Exception"
              + "|java\\.lang\\.(NoClassDefFound|NoSuchMethod|NoSuchField|AbstractMethod"
              + "|IllegalAccess|IncompatibleClassChange|Instantiation|Verify|UnsatisfiedLink"
              + "|UnsupportedClassVersion|ClassFormat|ClassCircularity|Linkage)Error"
              + "|java\\.util\\.ServiceConfigurationError");

  /** How the JVM and Hive refuse a version that they were not set up for. */
  private static final Pattern REFUSAL =
      Pattern.compile("Unrecognized (VM option|Hadoop major version)");

  private final String className;
  private final String message;

  public FailureCause(String className, String message) {
    this.className = className;
    this.message = message;
  }

  /**
   * Reads the diagnostics of a failed application, in time that is linear in their length. Of an
   * exception's causes, it takes the deepest that {@link #suggestsRuntime}, or else the root.
   *
   * @return empty if they hold nothing but Crossfade's notice
   */
  public static Optional<FailureCause> in(String diagnostics) {
    return new DiagnosticsParser(diagnostics).cause();
  }

  /**
   * Finds the error that ended a container in one of its logs.
   *
   * @return at most two lines for its diagnostics, from which {@link #in} reads that cause
   */
  public static Optional<String> fatalErrorIn(String log) {
    return new DiagnosticsParser(log).summaryOfFatalError();
  }

  /** Empty if the diagnostics name no exception. */
  public String className() {
    return className;
  }

  /** One line. */
  public String message() {
    return message;
  }

  /**
   * Whether it is a linkage error, a missing class, or a refusal of the JDK's or Hadoop's version.
   */
  public boolean suggestsRuntime() {
    return LINKAGE.matcher(className).matches() || REFUSAL.matcher(message).lookingAt();
  }

  /** As Java prints an exception. */
  @Override
  public String toString() {
    return className + (className.isEmpty() || message.isEmpty() ? "" : ": ") + message;
  }
}
