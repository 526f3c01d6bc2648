package dev.crossfade.cluster.liveness;

/** Whether a daemon's process is there: up, down, or unknown for some reason. */
public final class Liveness {
  /** Its port accepts a connection. It may still be starting, or hang. */
  public static final Liveness UP = new Liveness("it is up");

  /** Its host refuses a connection. So does a firewall that rejects, so this waives no check. */
  public static final Liveness DOWN = new Liveness("it is down");

  private final String description;

  private Liveness(String description) {
    this.description = description;
  }

  public static Liveness unknown(String reason) {
    return new Liveness("it cannot be reached: " + reason);
  }

  public boolean isUp() {
    return this == UP;
  }

  public boolean isDown() {
    return this == DOWN;
  }

  public boolean isUnknown() {
    return !isUp() && !isDown();
  }

  @Override
  public String toString() {
    return description;
  }
}
