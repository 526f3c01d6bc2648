package dev.crossfade.checks.scan;

import org.jspecify.annotations.Nullable;

/** A use that linked before the move, and does not link after it. */
final class Breakage {
  /** The class that has the use. */
  final String caller;

  final Use use;
  final Fault fault;

  /** The class's jar, or the service file that asks for it. */
  final String place;

  /** The service that the caller provides, if only a service file asks for it. */
  final @Nullable String service;

  Breakage(String caller, Use use, Fault fault, String place, @Nullable String service) {
    this.caller = caller;
    this.use = use;
    this.fault = fault;
    this.place = place;
    this.service = service;
  }
}
