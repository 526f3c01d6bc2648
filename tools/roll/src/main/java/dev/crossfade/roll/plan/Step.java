package dev.crossfade.roll.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** One thing that a roll does before it does the next. */
public final class Step {
  /** Counts from 1. */
  public final int number;

  public final String phase;
  public final Action action;

  /** Those that may be down together. */
  public final List<RollMember> members;

  @JsonCreator
  Step(
      @JsonProperty("number") int number,
      @JsonProperty(value = "phase", required = true) String phase,
      @JsonProperty(value = "action", required = true) Action action,
      @JsonProperty(value = "members", required = true) List<RollMember> members) {
    this.number = number;
    this.phase = phase;
    this.action = action;
    this.members = Collections.unmodifiableList(new ArrayList<>(members));
  }

  /** The kinds of step. */
  public enum Action {
    PREPARE("open the rolling upgrade, and wait for the rollback image"),
    STOP("stop"),
    RESTART("restart"),
    CHECK("check the services"),
    FINALIZE("finalize the rolling upgrade");

    private final String words;

    Action(String words) {
      this.words = words;
    }

    @com.fasterxml.jackson.annotation.JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Such as {@code restart datanode, nodemanager on w1, w2 in /rack-1}. */
  @Override
  public String toString() {
    if (members.isEmpty()) {
      return action.words;
    }
    String domain = members.get(0).domain;
    boolean masters = members.get(0).role.isMaster();
    return action.words
        + " "
        + list(RollMember::label)
        + " on "
        + (masters ? members.get(0).address : list(member -> member.host))
        + (members.get(0).observer ? ", an Observer" : "")
        + (domain.isEmpty() ? "" : " in " + domain);
  }

  private String list(Function<RollMember, String> name) {
    return members.stream().map(name).distinct().collect(joining(", "));
  }
}
