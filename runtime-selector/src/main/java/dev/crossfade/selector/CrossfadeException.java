package dev.crossfade.selector;

/**
 * Something is wrong that trying again will not fix. The message names the cause and the fix, and
 * is shown to an operator or to a job's owner as it is.
 */
public final class CrossfadeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public CrossfadeException(String message) {
    super(message);
  }

  public CrossfadeException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The same error, with the property, file or line that it is about in front. */
  public CrossfadeException at(String place) {
    return new CrossfadeException(place + ": " + getMessage(), this);
  }
}
