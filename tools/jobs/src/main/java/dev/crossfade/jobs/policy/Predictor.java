package dev.crossfade.jobs.policy;

import dev.crossfade.selector.Settings;
import dev.crossfade.selector.policy.ApplicationFacts;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.Explanation;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.RuntimeSelector;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.List;
import java.util.Optional;

/** Decides as a node would, for an application that is described or is submitted again. */
public final class Predictor {
  private final RuntimeSelector selector;
  private final Policy policy;
  private final Holds holds;

  Predictor(RuntimeSelector selector, Policy policy, Holds holds) {
    this.selector = selector;
    this.policy = policy;
    this.holds = holds;
  }

  /** What a run shows of the next one. Its groups are those that this host finds today. */
  public static ApplicationFacts factsOf(ApplicationRecord run) {
    ApplicationFacts facts =
        new ApplicationFacts(run.user())
            .groupsFromHadoop()
            .queue(run.get(RecordColumn.QUEUE))
            .name(run.get(RecordColumn.NAME))
            .job(run.job())
            .type(run.get(RecordColumn.TYPE))
            .tags(Settings.split(run.get(RecordColumn.TAGS), ","));
    if (!run.get(RecordColumn.CLIENT).isEmpty()) {
      facts.clientLine(Integer.parseInt(run.get(RecordColumn.CLIENT)));
    }
    // One that follows its parent has its parent's basis.
    boolean follows = run.get(RecordColumn.REASON).equals(RuntimeSelector.FOLLOWS_PARENT);
    if (run.basis() == Basis.REQUEST && !follows) {
      facts.request(run.runtime());
    }
    if (run.basis() == Basis.SHIPPED && !follows) {
      // The record lacks the version that it brings, but this one leads to the same runtime.
      HadoopVersion.tryParse(run.get(RecordColumn.HADOOP)).ifPresent(facts::ownHadoop);
    }
    return facts;
  }

  public Decision decide(ApplicationFacts application) {
    return selector.decide(policy, holds, application);
  }

  /**
   * Explains the decision for an application.
   *
   * @param submitters the run that submitted it, the one that submitted that, and so on
   */
  public Explanation explain(ApplicationFacts application, List<ApplicationRecord> submitters) {
    parentOf(submitters)
        .ifPresent(decision -> application.parent(submitters.get(0).application(), decision));
    return selector.explain(policy, holds, application);
  }

  private Optional<Decision> parentOf(List<ApplicationRecord> submitters) {
    return submitters.stream()
        .findFirst()
        .map(first -> explain(factsOf(first), submitters.subList(1, submitters.size())).decision);
  }
}
