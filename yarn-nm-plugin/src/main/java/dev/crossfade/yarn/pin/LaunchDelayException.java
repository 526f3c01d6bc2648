package dev.crossfade.yarn.pin;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.state.RemoteFailures;
import java.io.IOException;

/** Why a launch must wait, and what ends the wait, in sentences for the job's owner. */
final class LaunchDelayException extends IOException {
  private static final long serialVersionUID = 1L;

  LaunchDelayException(String message) {
    super(message);
  }

  LaunchDelayException(String message, Exception cause) {
    super(withCause(message, cause), cause);
  }

  /** Such sentences for any failure that trying again may resolve. */
  static String explain(Exception failure) {
    if (failure instanceof LaunchDelayException) {
      return String.valueOf(failure.getMessage());
    }
    String advice =
        "Check that this node can reach HDFS and the ResourceManager, then submit the application"
            + " again";
    if (failure instanceof IOException && RemoteFailures.isSafeMode((IOException) failure)) {
      advice =
          "HDFS is in safe mode, so the application's runtime cannot be recorded. Submit it again"
              + " when safe mode has ended";
    } else if (failure instanceof IOException
        && RemoteFailures.isOverQuota((IOException) failure)) {
      advice =
          "An HDFS quota leaves no room for its pin. Raise the quota that covers "
              + Names.STATE_DIR
              + " with 'hdfs dfsadmin -setQuota', then submit it again";
    }
    return withCause(advice, failure);
  }

  private static String withCause(String text, Exception cause) {
    return text + ". The last error was:  " + Printable.line(Printable.withoutTrace(cause));
  }
}
