package dev.crossfade.checks.scan;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A use that linked before the move, and does not link after it. */
final class BrokenUse {
  /** The class that has the use. */
  final String caller;

  final Use use;
  final Fault fault;

  /** The class's jar, or the service file that asks for it. */
  final String location;

  /** The service that the caller provides, if only a service file asks for it. */
  final @Nullable String service;

  BrokenUse(String caller, Use use, Fault fault, String location, @Nullable String service) {
    this.caller = caller;
    this.use = use;
    this.fault = fault;
    this.location = location;
    this.service = service;
  }

  /** Equal for the same use by the same class, whatever its fault is. */
  List<Object> key() {
    return Arrays.asList(caller, use);
  }
}
