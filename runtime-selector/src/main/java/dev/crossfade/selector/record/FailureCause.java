package dev.crossfade.selector.record;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Why an application failed, as its diagnostics tell it. */
public final class FailureCause {
  private static final Pattern THROWABLE =
      Pattern.compile("\\b((?:[a-z]\\w*+\\.){1,20}+[A-Z][\\w$]*(?:Exception|Error))\\b:? *(.*)");
  private static final Pattern LINKAGE =
      Pattern.compile(
          "java\\.lang\\.(ClassNotFoundException|(NoClassDefFound|NoSuchMethod|NoSuchField"
              + "|AbstractMethod|IllegalAccess|IncompatibleClassChange|Instantiation|Verify"
              + "|UnsatisfiedLink|UnsupportedClassVersion|ClassFormat|Linkage)Error)");

  private final String className;
  private final String message;

  public FailureCause(String className, String message) {
    this.className = className;
    this.message = message;
  }

  public static Optional<FailureCause> in(String diagnostics) {
    Matcher throwable = THROWABLE.matcher(diagnostics);
    if (throwable.find()) {
      return Optional.of(new FailureCause(throwable.group(1), throwable.group(2)));
    }
    return Optional.of(diagnostics.trim().split("\n", 2)[0])
        .filter(line -> !line.isEmpty())
        .map(line -> new FailureCause("", line));
  }

  /** Empty if the diagnostics name no exception. */
  public String className() {
    return className;
  }

  /** One line. */
  public String message() {
    return message;
  }

  /** Whether it is a linkage error or a missing class. */
  public boolean suggestsRuntime() {
    return LINKAGE.matcher(className).matches();
  }
}
