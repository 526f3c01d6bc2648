package dev.crossfade.jobs.policy;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.Login;
import dev.crossfade.jobs.history.JobRecords;
import dev.crossfade.jobs.history.RecordFilter;
import dev.crossfade.jobs.history.Run;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Hold;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.Result;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.state.HoldStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.hadoop.security.AccessControlException;

/** Places and releases holds for an operator. */
public final class HoldAdmin {
  private final PolicyAdmin admin;
  private final HoldStore store;

  public HoldAdmin(PolicyAdmin admin) {
    this.admin = admin;
    this.store = new HoldStore(admin.state());
  }

  public Holds read() throws IOException {
    Login.require();
    return store.read();
  }

  /** Nodes, too, go on deciding when the holds are damaged. */
  public Holds readOrNone(Consumer<String> warnings) throws IOException {
    try {
      return read();
    } catch (CrossfadeException e) {
      warnings.accept("crossfade: leaving out the holds: " + e.getMessage());
      return Holds.NONE;
    }
  }

  /**
   * Of the runtimes that are older than the run's, the one on which the job last passed, or else
   * the newest. If there is none, the oldest of all.
   */
  public String runtimeFor(ApplicationRecord run, Consumer<String> warnings) throws IOException {
    List<String> all =
        admin.runtimes().oldestFirst().stream().map(HadoopRuntime::name).collect(toList());
    int own = all.contains(run.runtime()) ? all.indexOf(run.runtime()) : all.size() - 1;
    if (own <= 1) {
      return all.get(0);
    }
    List<String> older = all.subList(0, own);
    long job = run.job();
    Map<String, Long> lastPasses = new ConcurrentHashMap<>();
    new JobRecords(admin.state())
        .scan(
            RecordFilter.ALL.where((other, line) -> other.job == job && passedOn(older, other)),
            warnings,
            () -> (pass, line) -> lastPasses.merge(pass.runtime, pass.finished, Math::max));
    return lastPasses.entrySet().stream()
        .max(Comparator.comparing(Map.Entry::getValue))
        .map(Map.Entry::getKey)
        .orElse(older.get(own - 1));
  }

  private static boolean passedOn(List<String> runtimes, Run run) {
    return run.result == Result.SUCCEEDED && runtimes.contains(run.runtime);
  }

  /** Holds the run's job and its workflow, and returns all holds. */
  public Holds place(ApplicationRecord run, String runtime) throws IOException {
    Hold hold =
        new Hold(
            run.job(),
            run.workflow(),
            run.user(),
            RecurringJob.nameOf(run.get(RecordColumn.NAME)),
            runtime,
            Hold.Cause.OPERATOR,
            run.application(),
            System.currentTimeMillis(),
            PolicyAdmin.author());
    return update(holds -> holds.with(hold));
  }

  /** A hold that this application has led to. It outlasts the application's record. */
  public Optional<Hold> since(String application) throws IOException {
    return read().all().stream().filter(hold -> hold.application.equals(application)).findFirst();
  }

  /** Releases and returns the holds that move a job or its workflow. */
  public List<Hold> release(String user, long job, long workflow) throws IOException {
    List<Hold> released = new ArrayList<>();
    update(
        holds -> {
          released.clear();
          released.addAll(holds.moving(user, job));
          holds.moving(user, workflow).stream()
              .filter(hold -> !released.contains(hold))
              .forEach(released::add);
          return released.isEmpty() ? holds : holds.without(released::contains);
        });
    return released;
  }

  private Holds update(UnaryOperator<Holds> change) throws IOException {
    try {
      return store.update(HoldStore.Reading.NONE, change).holds;
    } catch (AccessControlException e) {
      throw admin.mayNotWrite(e);
    }
  }
}
