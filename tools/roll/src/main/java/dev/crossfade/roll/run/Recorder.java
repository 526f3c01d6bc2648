package dev.crossfade.roll.run;

import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.Journal;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;

/** Writes a run's journal, and paces its polls. */
public final class Recorder {
  private static final long POLL_MILLIS = 250;
  private static final long SAMPLE_MILLIS = 5_000;

  /** Samples thin out as a roll goes on, as each costs the ResourceManager a search. */
  private static final int SAMPLES_IN_VIEW = 200;

  final RollState state;
  private final Journal journal;
  private final ClusterAdmin admin;
  private final Ticker ticker;
  private final Listener listener;
  private long lastPoll;
  private long nextSample;

  /** Whoever watches a run. */
  public interface Listener {
    void recorded(Event event, RollState state) throws IOException;

    /** Called at each poll while the roll is held up. */
    void waiting(String reason);

    /** What the operator should know, and a resumed roll need not. */
    void told(String news);

    boolean wantsPause();
  }

  public Recorder(Journal journal, ClusterAdmin admin, Ticker ticker, Listener listener) {
    this.journal = journal;
    this.state = journal.state();
    this.admin = admin;
    this.ticker = ticker;
    this.listener = listener;
    this.lastPoll = ticker.millis();
  }

  long now() {
    return ticker.millis();
  }

  /** Unchecked, as no failure of the journal may be taken for one of the cluster, and retried. */
  void record(Mark type, Object subject, String detail) {
    String name = subject instanceof RollMember ? ((RollMember) subject).key() : subject.toString();
    Event event = new Event(now(), type, name, detail);
    try {
      journal.append(event);
      listener.recorded(event, state);
    } catch (IOException e) {
      throw new CrossfadeException("the roll cannot go on: " + Printable.withoutTrace(e), e);
    }
  }

  void tell(String news) {
    listener.told(news);
  }

  /** Waits between two polls: longer if the last was slow, to spare the masters. */
  void rest(String reason) throws InterruptedIOException {
    listener.waiting(reason);
    ticker.sleep(Math.max(POLL_MILLIS, Math.min(SAMPLE_MILLIS, now() - lastPoll)));
    if (now() >= nextSample) {
      sample();
    }
    lastPoll = now();
  }

  void sample() {
    long start = state.events().get(0).time;
    nextSample = now() + Math.max(SAMPLE_MILLIS, (now() - start) / SAMPLES_IN_VIEW);
    try {
      long[] jobs = admin.jobs(start);
      record(Mark.SAMPLE, "", jobs[0] + " " + jobs[1] + " " + admin.health().missingBlocks);
    } catch (IOException noActiveMaster) {
      // The chart has a gap for it.
    }
  }

  /** Polls until the condition holds, and pauses the roll if it does not in time. */
  void await(String what, Duration limit, Reasons.Attempt<Pause> condition)
      throws IOException, Pause {
    long deadline = now() + limit.toMillis();
    for (Optional<String> problem = Reasons.attempt(condition);
        problem.isPresent();
        problem = Reasons.attempt(condition)) {
      if (now() > deadline) {
        throw new Pause("it gave up waiting for " + what + ": " + problem.get());
      }
      pauseIfAsked();
      rest(what + ": " + problem.get());
    }
  }

  /** Waits for a check, and returns why it has failed, if it has. A pause ends it. */
  Optional<String> awaitCommand(String what, Duration limit, Commands.Running check)
      throws IOException, Pause {
    long deadline = now() + limit.toMillis();
    try {
      while (!check.isOver()) {
        if (now() > deadline) {
          return Optional.of("was killed after " + Durations.format(limit));
        }
        pauseIfAsked();
        rest(what);
      }
      return check.failure();
    } finally {
      if (!check.isOver()) {
        check.abort();
      }
    }
  }

  void pauseIfAsked() throws Pause {
    if (listener.wantsPause()) {
      throw new Pause("it was asked to");
    }
  }
}
