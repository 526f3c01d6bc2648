package dev.crossfade.roll.run;

import dev.crossfade.roll.plan.RollMember;

/** One daemon of a {@link SimulatedCluster}. Times are those of its clock. */
final class SimulatedProcess {
  static final long NEVER = Long.MAX_VALUE / 2;

  /** What is wrong with it on one version. */
  enum Flaw {
    NONE,
    EXITS_AT_ONCE,
    /** It opens its port, and dies before it serves. */
    DIES_WHILE_STARTING,
    /** Its master hears of it, and it dies a moment later. */
    DIES_ONCE_REGISTERED,
    NEVER_SERVES,
    /** It serves, but answers the roll with HTTP 403. */
    FORBIDS,
    FAILS_CONTAINERS
  }

  /** Who has put a NameNode into safe mode. */
  enum SafeMode {
    OFF,
    OPERATOR,
    ROLL
  }

  final RollMember member;
  String installed = SimulatedCluster.OLD;

  /** Empty while it is down. */
  String running = SimulatedCluster.OLD;

  long opensAt;
  long servesAt;
  long diesAt = NEVER;

  /** When it last ceased to serve, and whether the roll's command was the cause. */
  long lostAt = -NEVER;

  boolean wasStopped;
  boolean active;

  /** When it ceased to be active through no act of the roll. */
  long deposedAt = -NEVER;

  SafeMode safeMode = SafeMode.OFF;
  long safeModeSince;
  boolean hasRunContainer = true;
  int starts;

  Flaw flaw = Flaw.NONE;
  String flawedVersion = SimulatedCluster.NEW;
  int startsToFail;
  long extraStartMillis;
  String hangsAt = "";
  boolean imageFails;

  SimulatedProcess(RollMember member) {
    this.member = member;
  }

  boolean runs() {
    return !running.isEmpty();
  }

  boolean has(Flaw wanted) {
    return flaw == wanted && running.equals(flawedVersion);
  }

  @Override
  public String toString() {
    return member.toString();
  }
}
