package dev.crossfade.compare;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.PolicyText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The policy rules that would move the jobs that matched, and none of the batch's others. A job is
 * only ever moved to the newer of its two runtimes, whether that was its leader's or its shadow's.
 */
final class MoveRules {
  /** A date, time or serial number, which the job's next run will not share. */
  private static final Pattern VARYING = Pattern.compile("\\d{4,}([-_:./T ]\\d+)*");

  /** The policy's text cannot hold these, and its wildcard stands in. */
  private static final Pattern NOT_IN_POLICY_TEXT =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\ufffd\\p{Zs}&&[^ ]]+");

  /** In a user, {@code policy set} takes these for a mistake. */
  private static final Pattern NOT_IN_USER = Pattern.compile("[|,?%\\[\\]{}@/^!+]");

  /** The reason in a pin, for a rule that a new one would follow. Percentages stay at the end. */
  private static final Pattern EARLIER_RULE =
      Pattern.compile("of the rule: (?!use \\S+ when percent=[\\d.]+$)");

  private final List<JobResult> results;
  private final List<String> listed;
  private final Optional<String> policyDefault;
  private final List<Run.Application> staying;
  private final Set<String> rules = new LinkedHashSet<>();

  /** Of two runtimes with the same Hadoop, the one that is listed later counts as the newer. */
  MoveRules(List<JobResult> results, List<String> listed, Optional<String> policyDefault) {
    this.results = results;
    this.listed = listed;
    this.policyDefault = policyDefault;
    staying =
        results.stream()
            .filter(result -> result.verdict != Verdict.MATCHED)
            .flatMap(MoveRules::applicationsOf)
            .collect(toList());
  }

  /** Notes on a result why it gets no rule, and what to do instead. */
  List<String> rules() {
    for (JobResult result : results) {
      if (result.leader != null && result.shadow != null) {
        String newer = newerOf(result.leader, result.shadow);
        if (result.verdict == Verdict.MATCHED) {
          move(result, result.leader, newer);
        } else if (result.verdict == Verdict.DIFFERENT) {
          offerHold(result, newer);
        }
      }
    }
    return new ArrayList<>(rules);
  }

  private String newerOf(Run leader, Run shadow) {
    int order = leader.version().flatMap(own -> shadow.version().map(own::compareTo)).orElse(0);
    if (order == 0) {
      order = listed.indexOf(leader.runtime) - listed.indexOf(shadow.runtime);
    }
    return order > 0 ? leader.runtime : shadow.runtime;
  }

  private void move(JobResult result, Run leader, String newer) {
    List<Run.Application> moving = new ArrayList<>(leader.applications);
    moving.removeIf(application -> leader.followsPolicy && newer.equals(application.runtime));
    if (moving.isEmpty()) {
      result.notes.add("It needs no rule, as it already runs on " + newer + ".");
    } else if (moving.stream().anyMatch(this::isAmbiguous)) {
      result.notes.add(
          "It gets no rule, as its user and name do not tell it from a job that must stay.");
    } else {
      for (Run.Application application : moving) {
        Optional<String> obstacle = whyNoRule(application, newer);
        if (obstacle.isPresent()) {
          result.notes.add(obstacle.get());
        } else {
          rules.add(rule(application, newer));
        }
      }
    }
  }

  private boolean isAmbiguous(Run.Application moving) {
    return patternOf(moving).isEmpty() || staying.stream().anyMatch(other -> covers(moving, other));
  }

  /** Present if a rule at the end of the policy would change nothing. */
  private Optional<String> whyNoRule(Run.Application application, String newer) {
    if (application.basis() == Basis.HOLD) {
      return Optional.of(
          String.format(
              "A hold keeps it on %s. To end that, run: crossfade policy release %s",
              application.runtime, application.id));
    }
    if (application.basis() == Basis.POLICY
        && EARLIER_RULE.matcher(String.valueOf(application.reason)).lookingAt()) {
      return Optional.of(
          String.format(
              "It stays on %s because %s. Remove that rule, or put this one before it: %s",
              application.runtime, application.reason, rule(application, newer)));
    }
    if (application.basis() != Basis.POLICY && policyDefault.equals(Optional.of(newer))) {
      return Optional.of(
          "It needs no rule, as " + newer + " is the default, unless a rule or a hold keeps it.");
    }
    return Optional.empty();
  }

  /** Its real output may be the wrong one. */
  private static void offerHold(JobResult result, String newer) {
    applicationsOf(result)
        .filter(own -> own.basis() == Basis.POLICY && newer.equals(own.runtime))
        .forEach(
            own ->
                result.notes.add(
                    String.format(
                        "It already runs on %s. To send it back, run: crossfade policy hold %s",
                        newer, own.id)));
  }

  private static Stream<Run.Application> applicationsOf(JobResult result) {
    return result.leader == null ? Stream.empty() : result.leader.applications.stream();
  }

  /** Empty for a name that would match every job of its user. */
  private static String patternOf(Run.Application application) {
    String pattern =
        NOT_IN_POLICY_TEXT
            .matcher(VARYING.matcher(application.name).replaceAll("*"))
            .replaceAll("*");
    return pattern.matches("\\**") ? "" : pattern;
  }

  private static boolean covers(Run.Application moving, Run.Application other) {
    return matches(userPatternOf(moving), other.user) && matches(patternOf(moving), other.name);
  }

  private static String userPatternOf(Run.Application application) {
    return NOT_IN_USER.matcher(application.user).replaceAll("*");
  }

  private static boolean matches(String pattern, String text) {
    return text.matches(
        Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(".*", "(?s)", "")));
  }

  private static String rule(Run.Application application, String runtime) {
    String text =
        String.format(
            "use %s when user=%s name=%s",
            runtime, quoted(userPatternOf(application)), quoted(patternOf(application)));
    return PolicyText.parseRules(text, Collections.singleton(runtime)).get(0).toString();
  }

  private static String quoted(String value) {
    return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
