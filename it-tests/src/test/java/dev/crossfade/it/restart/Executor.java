package dev.crossfade.it.restart;

/** A NodeManager's container executor. */
public enum Executor {
  /** Hadoop's default executor, with neither the plugin nor the agent. */
  STOCK,
  DEFAULT,
  LINUX
}
