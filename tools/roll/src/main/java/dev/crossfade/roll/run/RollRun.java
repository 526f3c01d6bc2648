package dev.crossfade.roll.run;

/** The parts that one run of a roll shares between its steps. */
final class RollRun {
  final ClusterAdmin admin;
  final Limits limits;
  final Recorder recorder;
  final TemporaryChanges changes;
  final Restarts restarts;
  final StopCheck stopCheck;
  final PutBack putBack;
  final FailureBudget budget;
  final DaemonMonitor monitor;
  final VersionChange versionChange;

  RollRun(ClusterAdmin admin, Commands commands, Limits limits, Recorder recorder) {
    this.admin = admin;
    this.limits = limits;
    this.recorder = recorder;
    this.changes = new TemporaryChanges(admin, recorder);
    this.restarts = new Restarts(admin, commands, limits, recorder);
    this.stopCheck = new StopCheck(admin, recorder, changes);
    this.putBack = new PutBack(admin, limits, recorder, restarts, stopCheck);
    this.budget = new FailureBudget(limits, recorder, putBack);
    this.monitor = new DaemonMonitor(admin, limits, recorder, restarts, budget);
    this.versionChange = new VersionChange(admin, commands, limits, recorder, changes);
  }
}
