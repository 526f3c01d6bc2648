package dev.crossfade.agent;

import dev.crossfade.selector.Printable;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/** What the operator has told the agent: {@code off=ID,ID,accept=3.6}, either part, or nothing. */
public final class AgentOptions {
  public static final AgentOptions NONE = off(Collections.emptySet());

  private static final String OFF = "off=";
  private static final String ACCEPT = "accept=";

  private final Set<String> off;
  private final Set<String> acceptedLines;

  private AgentOptions(Set<String> off, Set<String> acceptedLines) {
    this.off = Collections.unmodifiableSet(off);
    this.acceptedLines = acceptedLines;
  }

  /**
   * Reads what follows {@code -javaagent:crossfade-agent.jar=}.
   *
   * @throws PatchException if it has another form, or names an unknown patch
   */
  public static AgentOptions parse(String argument) {
    AgentOptions options = NONE;
    if (argument.trim().isEmpty()) {
      return options;
    }
    for (String part : argument.trim().split(",\\s*(?=\\w+=)", -1)) {
      if (part.startsWith(OFF)) {
        options = options.and(off(Patches.idsIn(part.substring(OFF.length()))));
      } else if (part.startsWith(ACCEPT)) {
        options = options.and(accepting(part.substring(ACCEPT.length())));
      } else {
        throw new PatchException(
            "the agent takes off=ID,ID, accept=LINE or nothing, not " + Printable.quote(part));
      }
    }
    return options;
  }

  /** Turns these patches off, and those that depend on them. */
  public static AgentOptions off(Set<String> ids) {
    return new AgentOptions(Patches.withDependents(ids), Collections.emptySet());
  }

  /** Lets the format patches run on a release line, such as 3.6, that they were not tested on. */
  public static AgentOptions accepting(String line) {
    if (!line.matches("\\d+\\.\\d+|" + ReleaseLineCheck.UNKNOWN_LINE)) {
      throw new PatchException(
          "accept takes one release line, such as 3.6, not " + Printable.quote(line));
    }
    return new AgentOptions(Collections.emptySet(), Collections.singleton(line));
  }

  public AgentOptions and(AgentOptions other) {
    return new AgentOptions(union(off, other.off), union(acceptedLines, other.acceptedLines));
  }

  private static Set<String> union(Set<String> one, Set<String> other) {
    Set<String> both = new TreeSet<>(one);
    both.addAll(other);
    return both;
  }

  /** The ids of the patches that are off. */
  public Set<String> turnedOff() {
    return off;
  }

  public boolean accepts(String line) {
    return acceptedLines.contains(line);
  }
}
