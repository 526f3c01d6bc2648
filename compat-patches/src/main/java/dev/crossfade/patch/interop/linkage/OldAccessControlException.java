package dev.crossfade.patch.interop.linkage;

import java.io.IOException;

/** Becomes {@code fs.permission.AccessControlException}, by which old code catches a denial. */
public class OldAccessControlException extends IOException {
  private static final long serialVersionUID = 1L;

  public OldAccessControlException() {
    this("Permission denied.");
  }

  public OldAccessControlException(String message) {
    super(message);
  }

  public OldAccessControlException(Throwable cause) {
    super(cause);
  }
}
