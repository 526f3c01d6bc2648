package dev.crossfade.yarn.pin;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.state.PolicyRevision;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.yarn.local.LocalRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What this node remembers of the state directory besides pins: its generations, and the policy.
 * With NodeManager recovery, that outlasts a restart.
 */
public final class LocalStateCopy {
  private static final Logger LOG = LoggerFactory.getLogger(LocalStateCopy.class);
  private static final String GENERATIONS = "generations";
  private static final String POLICY = "policy";

  private final Optional<Path> directory;
  private final NavigableSet<Long> generations = new TreeSet<>();

  public LocalStateCopy(Optional<Path> recoveryPath) {
    directory = recoveryPath;
    Settings.split(read(GENERATIONS).orElse(""), " ")
        .forEach(generation -> generations.add(Long.parseLong(generation)));
  }

  synchronized NavigableSet<Long> generations() {
    return new TreeSet<>(generations);
  }

  synchronized void addGenerations(Set<Long> found) {
    if (generations.addAll(found)) {
      write(GENERATIONS, generations.stream().map(String::valueOf).collect(joining(" ")));
    }
  }

  PublishedPolicy readPolicy(Set<String> runtimes) {
    Optional<String> text = read(POLICY);
    try {
      return PublishedPolicy.of(
          text.isPresent() ? PolicyRevision.decode(text.get(), runtimes) : null);
    } catch (CrossfadeException e) {
      LOG.warn("Ignoring this node's unreadable copy of the published policy: {}", e.getMessage());
      return PublishedPolicy.NONE;
    }
  }

  synchronized void keepPolicy(PolicyRevision revision) {
    write(POLICY, revision.encode());
  }

  private Optional<String> read(String name) {
    return directory.flatMap(present -> LocalRecord.read(present.resolve(name)));
  }

  private void write(String name, String text) {
    try {
      if (directory.isPresent()) {
        LocalRecord.write(directory.get().resolve(name), text);
      }
    } catch (IOException e) {
      LOG.warn(
          "Cannot write the state directory's {} to the recovery directory: {}",
          name,
          e.toString());
    }
  }
}
