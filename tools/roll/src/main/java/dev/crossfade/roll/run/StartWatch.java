package dev.crossfade.roll.run;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a daemon that was just started has died. The {@code status} command tells at
 * once. Without one, a port that has opened and closed again does, or else the time limit.
 */
final class StartWatch {
  private final RollMember member;
  private final Target target;
  private final Commands commands;
  private final Limits limits;
  private final Recorder recorder;
  private Commands.@Nullable Running status;
  private long nextStatus;
  private long lastAnswer;
  private long refusingSince = Long.MAX_VALUE;
  private boolean wasUp;
  private String quote = "";

  StartWatch(
      RollMember member, Target target, Commands commands, Limits limits, Recorder recorder) {
    this.member = member;
    this.target = target;
    this.commands = commands;
    this.limits = limits;
    this.recorder = recorder;
    this.lastAnswer = recorder.now();
  }

  /** Why it is lost, if it is. */
  Optional<String> saw(Liveness liveness) throws IOException {
    long now = recorder.now();
    boolean isLate = now - lastAnswer > limits.start.toMillis();
    if (!liveness.isDown()) {
      refusingSince = Long.MAX_VALUE;
      close();
      if (liveness.isUp()) {
        wasUp = true;
        lastAnswer = now;
      }
      return Optional.of(liveness.toString()).filter(why -> liveness.isUnknown() && isLate);
    }
    refusingSince = Math.min(refusingSince, now);
    if (now - refusingSince < LivenessWatch.PROOF_MILLIS) {
      return Optional.empty();
    }
    if (commands.has(Commands.STATUS, member) ? hasEnded(now) : wasUp) {
      return Optional.of("it has died" + quote + ". See " + log());
    }
    return Optional.of(
            "it stays down"
                + quote
                + ". See "
                + log()
                + ", or check that no firewall rejects this host")
        .filter(why -> isLate);
  }

  private boolean hasEnded(long now) throws IOException {
    if (status == null && now >= nextStatus) {
      status = commands.begin(Commands.STATUS, member, target);
    }
    Commands.Running asked = status;
    if (asked == null || !asked.isOver()) {
      return false;
    }
    status = null;
    nextStatus = now + LivenessWatch.PROOF_MILLIS;
    // The codes of the Linux Standard Base. Any other may be that of ssh.
    boolean hasEnded = asked.exitCode() >= 1 && asked.exitCode() <= 3;
    quote = hasEnded ? asked.lastError().map(line -> ": " + line).orElse("") : "";
    return hasEnded;
  }

  private String log() {
    String directory = recorder.state.logDirectory(member);
    return "its log" + (directory.isEmpty() ? "" : " in " + directory) + " on " + member.host;
  }

  /** Ends the {@code status} command, if it runs. */
  void close() throws IOException {
    if (status != null) {
      status.abort();
      status = null;
    }
  }
}
