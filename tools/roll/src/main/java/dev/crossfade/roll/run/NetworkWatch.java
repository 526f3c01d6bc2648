package dev.crossfade.roll.run;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.RollMember;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Tells a failure of this host's network from one of the cluster: daemons on all sides do not die
 * at the same moment. Its clock stands still while none of them answers, so that no time limit runs
 * out, and no refusal becomes a proof.
 */
final class NetworkWatch {
  /** After that long, the cluster may really be gone, and the answers count as they are. */
  static final Duration LONGEST_CUT = Duration.ofMinutes(5);

  /** So often a cut excuses the failure of one thing. Else a flapping network would hide it. */
  static final int MOST_REPEATS = 3;

  private static final int WORKERS_ASKED = 4;

  private final ClusterAdmin admin;
  private final RollState state;
  private final Ticker ticker;
  private final Consumer<String> news;
  private final List<RollMember> witnesses;
  private List<RollMember> answering = Collections.emptyList();
  private boolean isCut;
  private long cutSince;
  private long millisCut;
  private long failedChecks;

  NetworkWatch(ClusterAdmin admin, RollState state, Ticker ticker, Consumer<String> news) {
    this.admin = admin;
    this.state = state;
    this.ticker = ticker;
    this.news = news;
    this.witnesses = new ArrayList<>(admin.masters());
    List<RollMember> workers = state.plan.members();
    workers.removeIf(member -> !member.role.isWorker());
    for (int i = 0; i < workers.size(); i += Math.max(1, workers.size() / WORKERS_ASKED)) {
      witnesses.add(workers.get(i));
    }
    witnesses.removeIf(member -> member.role == Role.SECONDARY_NAME_NODE);
  }

  /** The time, without that of the cuts. */
  long millis() {
    return (isCut ? cutSince : ticker.millis()) - millisCut;
  }

  boolean isCut() {
    return isCut;
  }

  /** For {@link #wasCutSince}. */
  long mark() {
    return failedChecks;
  }

  /** Whether a cut may be the cause of what has just failed. */
  boolean wasCutSince(long mark) {
    check();
    return failedChecks != mark;
  }

  /** It costs one connection while all is well. */
  void check() {
    boolean answers = anyAnswers();
    long now = ticker.millis();
    if (isCut && (answers || now - cutSince > LONGEST_CUT.toMillis())) {
      isCut = false;
      millisCut += now - cutSince;
      if (answers) {
        news.accept("The daemons answer again");
      } else {
        answering = Collections.emptyList();
      }
    } else if (!isCut && !answers && answering.stream().filter(this::shouldBeUp).count() > 1) {
      isCut = true;
      cutSince = now;
      news.accept("No daemon answers, so this host seems to be cut off. The roll waits");
    }
    failedChecks += isCut ? 1 : 0;
  }

  private boolean anyAnswers() {
    if (answering.size() > 1 && !up(answering.subList(0, 1)).isEmpty()) {
      return true;
    }
    List<RollMember> up = up(witnesses);
    if (!up.isEmpty()) {
      answering = up;
    }
    return !up.isEmpty();
  }

  private List<RollMember> up(List<RollMember> asked) {
    Map<RollMember, Liveness> answers = admin.probe(asked);
    return asked.stream().filter(member -> answers.get(member) == Liveness.UP).collect(toList());
  }

  private boolean shouldBeUp(RollMember member) {
    return !state.hasBegun(member) || state.is(member, Mark.DONE);
  }
}
