package dev.crossfade.sandbox;

/** Opens the sandbox's supply of ports to tests that start servers of their own. */
public final class FreePorts {
  private FreePorts() {}

  public static int next() {
    return Ports.next();
  }
}
