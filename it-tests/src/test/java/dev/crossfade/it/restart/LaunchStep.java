package dev.crossfade.it.restart;

import java.util.Optional;

/**
 * How far a container has come when its node stops. Without its native library, Hadoop runs {@code
 * chmod} for each file that it creates, so a launch can be held at the call for a chosen file.
 */
public enum LaunchStep {
  /** The request is sent while the node is down. */
  REQUESTED,
  /** The node has accepted the request, and the caller repeats it after the restart. */
  ANSWER_LOST,
  LOCALIZING,
  /** In Crossfade's launcher, which is writing the application's pin. */
  WAITING_FOR_PIN,
  SCRIPT_WRITTEN,
  /** Recorded as launched, and not forked. */
  RECORDED,
  /** Forked, with no pid file. That process goes on after the node is back. */
  FORKED,
  /** It exits while the node is down. */
  EXITING;

  /** The Linux executor calls nothing between the record and the fork. */
  boolean existsUnder(Executor executor) {
    return !(this == WAITING_FOR_PIN && executor == Executor.STOCK)
        && !(this == RECORDED && executor == Executor.LINUX);
  }

  /** The call at which {@code hold.sh} is to hold the launch. */
  Optional<String> call(Executor executor, String container) {
    String directory = executor == Executor.LINUX ? "nmPrivate" : "appcache/*";
    return Optional.ofNullable(
        switch (this) {
          case LOCALIZING -> "chmod */" + directory + "/" + container + "*.tokens";
          case WAITING_FOR_PIN -> "chmod */pins/_draft*";
          case SCRIPT_WRITTEN -> "chmod */nmPrivate/*/" + container + "/" + container + ".tokens";
          case RECORDED -> "chmod */" + container + "/default_container_executor.sh";
          case FORKED -> "nice *" + container + "*";
          case REQUESTED, ANSWER_LOST, EXITING -> null;
        });
  }
}
