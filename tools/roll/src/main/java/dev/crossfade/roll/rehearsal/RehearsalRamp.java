package dev.crossfade.roll.rehearsal;

import static dev.crossfade.roll.rehearsal.PluginInstaller.NEW_RUNTIME;

import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.jobs.policy.PolicyAdmin;
import dev.crossfade.jobs.ramp.RampAdmin;
import dev.crossfade.jobs.ramp.RampDecision;
import dev.crossfade.jobs.ramp.RampSettings;
import dev.crossfade.roll.run.Ticker;
import dev.crossfade.sandbox.Wait;
import dev.crossfade.sandbox.jobs.PlainWordCount;
import dev.crossfade.selector.policy.Hold;
import dev.crossfade.selector.state.HoldStore;
import dev.crossfade.selector.state.PolicyStore;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** The switch of a rehearsal: a ramp moves all jobs, and the guard sends back one that breaks. */
final class RehearsalRamp {
  private static final String FRAGILE = "Job that needs Hadoop 2";

  /** A sandbox's few runs take seconds, most of which are waits, so their times say nothing. */
  private static final int ANY_SLOWDOWN = 1_000;

  private final RehearsalCluster cluster;
  private final Jobs jobs;
  private final Consumer<String> progress;

  RehearsalRamp(RehearsalCluster cluster, Jobs jobs, Consumer<String> progress) {
    this.cluster = cluster;
    this.jobs = jobs;
    this.progress = progress;
  }

  void run() throws IOException {
    PolicyAdmin policies = PolicyAdmin.of(new ClientSettings(null, cluster.sandbox.settings()));
    RampSettings settings =
        new RampSettings()
            .steps(Collections.singletonList(BigDecimal.valueOf(100)))
            .stepTime(Duration.ZERO)
            .finalTime(Duration.ZERO)
            .minRuns(2)
            .maxSlowdown(ANY_SLOWDOWN);
    RampAdmin ramp = new RampAdmin(policies, NEW_RUNTIME, settings, progress);

    runFragile(FRAGILE + ", before the ramp");
    progress.accept("crossfade policy ramp " + NEW_RUNTIME);
    awaitStep(ramp);
    Ticker.REAL.sleep(PolicyStore.MAX_AGE.toMillis());
    jobs.runToBreak(FRAGILE + ", in the ramp", PlainWordCount.class, PlainWordCount.OLD_METRICS);
    HoldStore holds = new HoldStore(policies.state());
    Wait.until("the guard to hold the job", () -> !holds.read().all().isEmpty());
    List<Hold> held = holds.read().all();
    progress.accept("  The guard holds '" + held.get(0).name + "' on " + held.get(0).runtime + ".");
    jobs.run("YARN application in the ramp", PlainWordCount.class, cluster.older, cluster.newer);
    runFragile(FRAGILE + ", held");
    awaitStep(ramp);
  }

  private void runFragile(String title) throws IOException {
    jobs.run(title, PlainWordCount.class, cluster.older, cluster.older, PlainWordCount.OLD_METRICS);
  }

  /** Calls the ramp as cron would, until the records let it go on. */
  private void awaitStep(RampAdmin ramp) throws IOException {
    Wait.until(
        "the ramp's next step",
        () -> {
          RampDecision decision = ramp.step();
          decision.event.ifPresent(taken -> progress.accept("  " + decision.message));
          return decision.event.isPresent();
        });
  }
}
