package dev.crossfade.selector.policy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Explanation.Skipped;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.Runtimes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Decides an application's runtime. It is pure: the same facts give the same runtime on every node.
 */
public final class RuntimeSelector {
  /** The reason of an application that has its parent's runtime. */
  public static final String FOLLOWS_PARENT = "it follows the job that submitted it";

  private static final int SAME_LINE = 1;
  private static final int SAME_MINOR = 2;

  private static final String OF_RULE = "of the rule: ";
  private static final String PARENT = "the runtime of the job that submitted it";

  /** Is told of what a decision passes over. Only an explanation asks why. */
  private interface Skips {
    Skips IGNORED = (subject, concernsIt, why) -> {};

    void add(Object subject, boolean concernsIt, Supplier<String> why);
  }

  private final Runtimes runtimes;

  public RuntimeSelector(Runtimes runtimes) {
    this.runtimes = runtimes;
  }

  /**
   * Decides for a new application: a {@code force} rule, then the job's request, then its parent's
   * runtime, then a hold, then the first matching rule, then the default.
   *
   * @throws CrossfadeException if the job asks for an unknown runtime, or none suits its client
   */
  public Decision decide(Policy policy, Holds holds, ApplicationFacts application) {
    return decide(policy, holds, application, Skips.IGNORED);
  }

  private Decision decide(Policy policy, Holds holds, ApplicationFacts application, Skips skips) {
    Optional<Decision> explicit = explicit(policy, application, skips);
    if (explicit.isPresent()) {
      return matchOwnHadoop(explicit.get(), application, SAME_LINE);
    }
    Decision decision =
        byParent(application, skips)
            .orElseGet(
                () ->
                    unlessHeld(
                        byRuleOrDefault(policy, application, skips), holds, application, skips));
    return matchOwnHadoop(decision, application, SAME_MINOR);
  }

  /** Decides in the same way, and adds what that has passed over or overruled. */
  public Explanation explain(Policy policy, Holds holds, ApplicationFacts application) {
    Map<Object, Skipped> skipped = new LinkedHashMap<>();
    Skips skips =
        (subject, concernsIt, why) ->
            skipped.putIfAbsent(subject, new Skipped(subject, concernsIt, why.get()));
    Decision decision = decide(policy, holds, application, skips);
    Supplier<String> overruled = () -> "it applies, but what decided comes first";
    if (decision.basis() == Basis.FORCE && decision.reason().startsWith(OF_RULE)) {
      application.request.ifPresent(name -> skips.add("its request", true, overruled));
    }
    for (Hold hold : holds.moving(application.user, application.job())) {
      if (!hold.runtime.equals(decision.runtime())) {
        skips.add(hold, true, overruled);
      }
    }
    for (Rule rule : policy.rules()) {
      if (rule.matches(application) && !decision.reason().equals(Printable.line(OF_RULE + rule))) {
        skips.add(rule, true, overruled);
      }
    }
    return new Explanation(decision, new ArrayList<>(skipped.values()));
  }

  /**
   * Decides for an application that began where no pin was written. The policy does not apply: the
   * application already runs on something.
   *
   * @param fallback {@code crossfade.unpinned-runtime}
   * @param evidence what shows that it began elsewhere
   */
  public Decision decideUnpinned(ApplicationFacts application, String fallback, String evidence) {
    String unpinned = "it began with no pin (" + evidence + ")";
    if (application.request.isPresent()) {
      HadoopRuntime own = requested(application.request.get());
      return matchOwnHadoop(
          Decision.of(own, Basis.UNPINNED, unpinned + " and sets " + Names.RUNTIME_VARIABLE),
          application,
          SAME_LINE);
    }
    if (fallback.equals(Runtimes.FAIL)) {
      throw new CrossfadeException(
          String.format(
              "%s, so its runtime is unknown, and %s is '%s'. Submit it again, or set %s in the"
                  + " environment of its containers",
              unpinned, Names.UNPINNED_RUNTIME, Runtimes.FAIL, Names.RUNTIME_VARIABLE));
    }
    return matchOwnHadoop(
        Decision.of(
            runtimes.get(fallback),
            Basis.UNPINNED,
            unpinned + ", so " + Names.UNPINNED_RUNTIME + " applies"),
        application,
        SAME_MINOR);
  }

  /**
   * Adds what an application keeps of Hadoop 2, if the decision puts it on Hadoop 3.
   *
   * @param offered the Hadoop 2 whose libraries this node gives to new applications
   */
  public static Decision forOldJob(
      Decision decision, ApplicationFacts application, Optional<HadoopVersion> offered) {
    if (decision.version().line() < 3) {
      return decision;
    }
    boolean borrows =
        application.wantsOldLibraries.orElse(application.hadoop2Client.isPresent())
            && !decision.ownHadoop().isPresent();
    return decision.forOldJob(application.hadoop2Client, offered.filter(version -> borrows));
  }

  /** Returns the runtime that a job asks for, or refuses with the valid names. */
  private HadoopRuntime requested(String name) {
    try {
      return runtimes.get(name);
    } catch (CrossfadeException e) {
      throw e.at(Names.JOB_RUNTIME + " or " + Names.RUNTIME_VARIABLE);
    }
  }

  private Optional<Decision> explicit(Policy policy, ApplicationFacts application, Skips skips) {
    Optional<Decision> forced = byRule(policy, true, application, skips);
    return forced.isPresent()
        ? forced
        : application.request.map(
            name -> Decision.of(requested(name), Basis.REQUEST, "the job asked for it"));
  }

  /** A rule for a runtime that this node lacks must not take the other rules with it. */
  private Optional<Decision> byRule(
      Policy policy, boolean forced, ApplicationFacts application, Skips skips) {
    int oldestLine = forced ? 0 : application.clientLine.orElse(0);
    for (Rule rule : policy.rules()) {
      if (rule.forced != forced) {
        continue;
      }
      Optional<RuleAttribute> unmet = rule.unmetBy(application);
      if (unmet.isPresent()) {
        skips.add(rule, false, () -> unmet.get().describe(application));
        continue;
      }
      Optional<HadoopRuntime> runtime = suitable(rule.runtime, oldestLine, rule, skips);
      if (runtime.isPresent()) {
        return Optional.of(
            Decision.of(runtime.get(), forced ? Basis.FORCE : Basis.POLICY, OF_RULE + rule));
      }
    }
    return Optional.empty();
  }

  private Optional<Decision> byParent(ApplicationFacts application, Skips skips) {
    return application.parentDecision.flatMap(
        parent ->
            suitable(parent.runtime(), application.clientLine.orElse(0), PARENT, skips)
                .map(runtime -> Decision.of(runtime, parent.basis(), FOLLOWS_PARENT)));
  }

  /** A hold never moves a job to a newer Hadoop, so it cannot work against a way back. */
  private Decision unlessHeld(
      Decision byPolicy, Holds holds, ApplicationFacts application, Skips skips) {
    Decision decision = byPolicy;
    for (Hold hold : holds.moving(application.user, application.job())) {
      Optional<HadoopRuntime> runtime =
          suitable(hold.runtime, application.clientLine.orElse(0), hold, skips);
      if (!runtime.isPresent() || hold.runtime.equals(decision.runtime())) {
        continue;
      }
      if (runtime.get().version().compareTo(decision.version()) <= 0) {
        decision = Decision.of(runtime.get(), Basis.HOLD, hold.reason());
      } else {
        skips.add(hold, true, () -> "a hold never moves a job to a newer Hadoop");
      }
    }
    return decision;
  }

  /** Empty if this node lacks the runtime, or if it is older than that major version. */
  private Optional<HadoopRuntime> suitable(
      String name, int oldestLine, Object namedBy, Skips skips) {
    if (!runtimes.names().contains(name)) {
      skips.add(namedBy, true, () -> "there is no runtime " + name);
      return Optional.empty();
    }
    HadoopRuntime runtime = runtimes.get(name);
    if (runtime.version().line() < oldestLine) {
      skips.add(namedBy, true, () -> name + " is older than its Hadoop " + oldestLine + " client");
      return Optional.empty();
    }
    return Optional.of(runtime);
  }

  private Decision byRuleOrDefault(Policy policy, ApplicationFacts application, Skips skips) {
    return byRule(policy, false, application, skips)
        .orElseGet(() -> byDefault(policy, application));
  }

  private Decision byDefault(Policy policy, ApplicationFacts application) {
    int client = application.clientLine.orElse(0);
    HadoopRuntime defaultRuntime = runtimes.get(policy.defaultRuntime());

    if (defaultRuntime.version().line() >= client) {
      return Decision.of(defaultRuntime, Basis.POLICY, "it is the default");
    }
    String mismatch =
        "the default, "
            + defaultRuntime.name()
            + ", is older than its Hadoop "
            + client
            + " client";
    for (HadoopRuntime runtime : runtimes.oldestFirst()) {
      if (runtime.version().line() >= client) {
        return Decision.of(runtime, Basis.CLIENT, mismatch);
      }
    }
    // A job that brings its Hadoop does not load the runtime's, however old that is.
    if (application.ownHadoop.isPresent()) {
      return Decision.of(defaultRuntime, Basis.POLICY, "it is the default");
    }
    throw new CrossfadeException(
        String.format(
            "%s, and so is every other runtime. Add a newer runtime to %s, or request one of the"
                + " older ones with -D%s=NAME",
            mismatch, Names.RUNTIMES, Names.JOB_RUNTIME));
  }

  /**
   * The native libraries of one Hadoop line fail under the jars of the other.
   *
   * @param enough the similarity at which the decision stands, even if another runtime is closer
   */
  private Decision matchOwnHadoop(Decision decision, ApplicationFacts application, int enough) {
    if (!application.ownHadoop.isPresent()) {
      return decision;
    }
    HadoopVersion own = application.ownHadoop.get();
    Decision best = decision;
    for (HadoopRuntime runtime : runtimes.oldestFirst()) {
      int similarity = similarity(best.version(), own);
      if (similarity < enough && similarity(runtime.version(), own) > similarity) {
        best =
            Decision.of(
                runtime, Basis.SHIPPED, "it is the closest to the Hadoop that the job brings");
      }
    }
    return new Decision(best.runtime(), best.version(), own, best.reason())
        .with(best.basis(), best.provenance());
  }

  private static int similarity(HadoopVersion version, HadoopVersion other) {
    if (version.sameMinorAs(other)) {
      return SAME_MINOR;
    }
    return version.line() == other.line() ? SAME_LINE : 0;
  }
}
