package dev.crossfade.agent;

/** A patch does not fit a Hadoop, or does not exist. The message is for the operator. */
public final class PatchException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public PatchException(String message) {
    super(message);
  }
}
