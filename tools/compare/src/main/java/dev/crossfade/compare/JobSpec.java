package dev.crossfade.compare;

import java.util.List;

/** A job's command, and the outputs that it declares. */
public final class JobSpec {
  final String name;
  final List<String> command;
  final List<String> outputs;
  final boolean leaderOnly;

  public JobSpec(String name, List<String> command, List<String> outputs, boolean leaderOnly) {
    this.name = name;
    this.command = command;
    this.outputs = outputs;
    this.leaderOnly = leaderOnly;
  }
}
