package dev.crossfade.roll.plan;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Collections;
import java.util.List;

/** The steps of one roll. A journal begins with it, so a resumed roll does the same. */
public final class RollPlan {
  public final Goal goal;

  /** The release to reach. Empty if each daemon keeps its own. */
  public final String version;

  /** Whether daemons on Hadoop 3 must have the agent, as they must until the commit. */
  public final boolean keepsWayBack;

  /** Those that were missing before the roll, and are not its doing. */
  public final long missingBlocks;

  public final List<RollMember> dead;

  /** Workers that gave no answer, and that the cluster file lets the roll leave as they are. */
  public final List<RollMember> unreachable;

  /** Whether it only brings masters back, as the workers are unknown without them. */
  public final boolean onlyRecovers;

  /** What an operator should know of it, such as what it leaves out. */
  public final List<String> notes;

  public final List<Step> steps;

  @JsonCreator
  RollPlan(
      @JsonProperty(value = "goal", required = true) Goal goal,
      @JsonProperty(value = "version", required = true) String version,
      @JsonProperty("keepsWayBack") boolean keepsWayBack,
      @JsonProperty("missingBlocks") long missingBlocks,
      @JsonProperty(value = "dead", required = true) List<RollMember> dead,
      @JsonProperty("unreachable") @JsonSetter(nulls = Nulls.AS_EMPTY) List<RollMember> unreachable,
      @JsonProperty("onlyRecovers") boolean onlyRecovers,
      @JsonProperty("notes") @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> notes,
      @JsonProperty(value = "steps", required = true) List<Step> steps) {
    this.goal = goal;
    this.version = version;
    this.keepsWayBack = keepsWayBack;
    this.missingBlocks = missingBlocks;
    this.dead = Collections.unmodifiableList(dead);
    this.unreachable = Collections.unmodifiableList(unreachable);
    this.onlyRecovers = onlyRecovers;
    this.notes = Collections.unmodifiableList(notes);
    this.steps = Collections.unmodifiableList(steps);
  }

  /** All that it restarts, in order. */
  public List<RollMember> members() {
    return steps.stream()
        .filter(step -> step.action == Step.Action.RESTART)
        .flatMap(step -> step.members.stream())
        .collect(toList());
  }

  /** For its own step, and any start after that. */
  public Target after(RollMember member) {
    boolean opensUpgrade =
        member.role == Role.NAME_NODE && (goal == Goal.UPGRADE || goal == Goal.COMMIT);
    return target(
        member,
        version.isEmpty() ? member.version : version,
        opensUpgrade ? "-rollingUpgrade started" : "",
        goal == Goal.COMMIT);
  }

  /** For one that has died before its step. */
  public Target before(RollMember member) {
    // The setting that commits may be in place already, and such a NameNode demands the upgrade.
    return goal == Goal.COMMIT ? after(member) : target(member, member.version, "", false);
  }

  private Target target(RollMember member, String release, String arguments, boolean commits) {
    boolean needsAgent =
        keepsWayBack
            && member.role.keepsFormats()
            && HadoopVersion.tryParse(release).filter(found -> found.line() > 2).isPresent();
    return new Target(
        release,
        needsAgent && member.role == Role.DATA_NODE ? Names.AGENT_GUARD : arguments,
        needsAgent,
        commits && member.role.keepsFormats());
  }

  /** The same steps for stock Hadoop, which has no way back to keep. */
  public RollPlan withoutAgent() {
    return new RollPlan(
        goal, version, false, missingBlocks, dead, unreachable, onlyRecovers, notes, steps);
  }
}
