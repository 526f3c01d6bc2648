package dev.crossfade.yarn.launch;

/** What separates a container from its NodeManager. */
public enum ContainerIsolation {
  /** It runs as the NodeManager's user. */
  NONE,
  /** It runs as another user, whose files the NodeManager must not read. */
  PER_USER,
  /** As {@link #PER_USER}, and inside a Docker or runC image. */
  IMAGE
}
