package dev.crossfade.roll.run;

import java.time.Duration;

/** How fast a roll goes, and when it gives up. A cluster file may change each. */
public final class Limits {
  /** Workers that restart together. */
  public int batch = 20;

  /** Workers that may fail before the roll pauses. */
  public int failures = 2;

  /** Applications that may fail in an hour, beyond twice the share that failed before the roll. */
  public int failedApplications = 3;

  /** Blocks that may be missing, beyond those that were at the start. */
  public int missingBlocks = 0;

  /** The share of HDFS, in percent, that must stay free while the trash grows. */
  public int freePercent = 10;

  /** Whether a DataNode may stop while it has a block's only replica. */
  public boolean allowLastReplica = false;

  /** Whether the roll runs a container of its own on each restarted node. */
  public boolean probes = true;

  public String probeQueue = "default";

  /** Empty for the user who runs the roll. */
  public String probeUser = "";

  public Duration command = Duration.ofMinutes(5);

  /** For a daemon to open its port after the start command, or to close it after the stop. */
  public Duration start = Duration.ofMinutes(2);

  /** For a daemon to serve, and for anything else that the roll waits for. */
  public Duration health = Duration.ofMinutes(30);

  /** For a node to become safe to stop. */
  public Duration drain = Duration.ofHours(1);

  /** For the check of one NameNode's image, which takes as long as three of its starts. */
  public Duration checkImage = Duration.ofHours(4);

  /** Only for the estimate. */
  public Duration restart = Duration.ofMinutes(1);
}
