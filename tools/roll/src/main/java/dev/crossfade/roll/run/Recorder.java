package dev.crossfade.roll.run;

import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.EventLog;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Writes a run's journal, and paces its polls. */
public final class Recorder {
  private static final long POLL_MILLIS = 250;
  private static final long SAMPLE_MILLIS = 5_000;

  /** Samples thin out as a roll goes on, as each costs the ResourceManager a search. */
  private static final int SAMPLES_IN_VIEW = 200;

  final RollState state;
  final NetworkWatch network;
  final ApplicationWatch applications;
  private final EventLog journal;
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

  /** Something that is done once, and that returns why it has failed, if it has. */
  interface Task {
    Optional<String> run() throws IOException, Pause;
  }

  public Recorder(EventLog journal, ClusterAdmin admin, Ticker ticker, Listener listener) {
    this.journal = journal;
    this.state = journal.state();
    this.admin = admin;
    this.ticker = ticker;
    this.listener = listener;
    this.lastPoll = ticker.millis();
    this.network = new NetworkWatch(admin, state, ticker, listener::told);
    this.applications = new ApplicationWatch(admin, this, state, ticker);
  }

  /** The clock of all time limits. It stands still while this host is cut off. */
  long now() {
    return network.millis();
  }

  /** Unchecked, as no failure of the journal may be taken for one of the cluster, and retried. */
  void record(Mark type, Object subject, String detail) {
    String name = subject instanceof RollMember ? ((RollMember) subject).key() : subject.toString();
    Event event = new Event(ticker.millis(), type, name, detail);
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

  void rest(String reason) throws InterruptedIOException {
    rest(reason, () -> false);
  }

  /** Waits between two polls: longer if the last was slow, to spare the masters. */
  void rest(String reason, BooleanSupplier isCommandOver) throws InterruptedIOException {
    long pollMillis = ticker.millis() - lastPoll;
    network.check();
    listener.waiting(network.isCut() ? "the network" : reason);
    if (ticker.millis() >= nextSample && !network.isCut()) {
      sample();
    }
    ticker.sleep(Math.max(POLL_MILLIS, Math.min(SAMPLE_MILLIS, pollMillis)), isCommandOver);
    lastPoll = ticker.millis();
  }

  void sample() {
    long now = ticker.millis();
    long age = now - state.events().get(0).time;
    nextSample = now + Math.max(SAMPLE_MILLIS, age / SAMPLES_IN_VIEW);
    // If no master is active, the chart has a gap.
    Reasons.attempt(
        () -> {
          applications.update();
          long running = admin.runningApplications();
          long failed = state.failedApplications().size();
          record(Mark.SAMPLE, "", running + " " + failed + " " + admin.health().missingBlocks);
        });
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
      pauseIfDue();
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
        pauseIfDue();
        rest(what, check::isOver);
      }
      return check.failure();
    } finally {
      if (!check.isOver()) {
        check.abort();
      }
    }
  }

  /** Runs the task, and again if it has failed while this host was cut off. */
  Optional<String> despiteCuts(Task task) throws IOException, Pause {
    for (int repeats = 0; ; repeats++) {
      long mark = network.mark();
      Optional<String> failure = task.run();
      if (!failure.isPresent()
          || repeats == NetworkWatch.MOST_REPEATS
          || !network.wasCutSince(mark)) {
        return failure;
      }
      while (network.isCut()) {
        pauseIfDue();
        rest(failure.get());
      }
    }
  }

  /** Pauses if the operator has asked for it, or the roll has lost its login. */
  void pauseIfDue() throws Pause {
    if (listener.wantsPause()) {
      throw new Pause(RollState.ASKED_TO_PAUSE);
    }
    Optional<String> expiry = loginProblem();
    if (expiry.isPresent()) {
      throw new Pause(expiry.get());
    }
  }

  /** Renews the login if that is due. While this host is cut off, so is the KDC. */
  Optional<String> loginProblem() {
    return Reasons.attempt(admin::renewLogin).filter(why -> !network.wasCutSince(network.mark()));
  }
}
