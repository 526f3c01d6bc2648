package dev.crossfade.cluster.web;

import java.io.IOException;

/** A daemon's answer of HTTP 403. It gives that to everyone if it cannot read its own keytab. */
public final class ForbiddenException extends IOException {
  private static final long serialVersionUID = 1L;

  ForbiddenException(String path) {
    super(path + " answers with HTTP 403");
  }
}
