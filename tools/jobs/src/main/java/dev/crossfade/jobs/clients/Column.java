package dev.crossfade.jobs.clients;

/** What calls are told apart by, spelled as {@code --by} takes it. */
public enum Column {
  version,
  user,
  host
}
