package dev.crossfade.roll.plan;

import dev.crossfade.selector.runtime.HadoopVersion;

/** What one daemon is to be started with, and must then show. */
public final class Target {
  public final String version;
  public final String arguments;
  public final boolean needsAgent;
  public final boolean needsCommit;

  public Target(String version, String arguments, boolean needsAgent, boolean needsCommit) {
    this.version = version;
    this.arguments = arguments;
    this.needsAgent = needsAgent;
    this.needsCommit = needsCommit;
  }

  /** Any version will do if none is named. */
  public boolean isMetBy(String running) {
    return version.isEmpty()
        || HadoopVersion.tryParse(running)
            .filter(found -> found.sameMinorAs(HadoopVersion.of(version)))
            .isPresent();
  }
}
