package dev.crossfade.compare;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.policy.PolicyText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The policy rules that would move the jobs that matched, and none of the batch's others. */
final class MoveRules {
  /** A date, time or serial number, which the job's next run will not share. */
  private static final Pattern VARYING = Pattern.compile("\\d{4,}([-_:./T ]\\d+)*");

  /** The policy's text cannot hold these, and its wildcard stands in. */
  private static final Pattern NOT_IN_POLICY_TEXT =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\ufffd\\p{Zs}&&[^ ]]+");

  private MoveRules() {}

  /** Notes on a result why it gets no rule. */
  static List<String> of(List<JobResult> results, String runtime) {
    List<Run.Application> staying =
        results.stream()
            .filter(result -> result.verdict != Verdict.MATCHED)
            .flatMap(MoveRules::applicationsOf)
            .collect(toList());
    Set<String> rules = new LinkedHashSet<>();
    for (JobResult result : results) {
      if (result.verdict != Verdict.MATCHED) {
        continue;
      }
      if (applicationsOf(result)
          .anyMatch(
              moving ->
                  patternOf(moving).isEmpty()
                      || staying.stream().anyMatch(other -> covers(moving, other)))) {
        result.notes.add(
            "It gets no rule, as its user and name do not tell it from a job that must stay.");
      } else {
        applicationsOf(result).forEach(moving -> rules.add(rule(moving, runtime)));
      }
    }
    return new ArrayList<>(rules);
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
    String regex =
        Stream.of(patternOf(moving).split("\\*", -1))
            .map(Pattern::quote)
            .collect(joining(".*", "(?s)", ""));
    return moving.user.equals(other.user) && other.name.matches(regex);
  }

  private static String rule(Run.Application application, String runtime) {
    String text =
        String.format(
            "use %s when user=%s name=%s",
            runtime, quoted(application.user), quoted(patternOf(application)));
    return PolicyText.parseRules(text, Collections.singleton(runtime)).get(0).toString();
  }

  private static String quoted(String value) {
    return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
