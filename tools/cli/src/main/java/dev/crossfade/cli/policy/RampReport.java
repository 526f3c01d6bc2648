package dev.crossfade.cli.policy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cli.print.Table;
import dev.crossfade.jobs.ramp.Check;
import dev.crossfade.jobs.ramp.RampDecision;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What {@code policy ramp} prints. */
final class RampReport {
  private final String runtime;
  private final RampDecision decision;
  private final Optional<Long> revision;

  /** {@code revision} is the one that this call has published. */
  RampReport(String runtime, RampDecision decision, Optional<Long> revision) {
    this.runtime = runtime;
    this.decision = decision;
    this.revision = revision;
  }

  void print(PrintWriter out) {
    if (!decision.checks.isEmpty()) {
      new Table(Arrays.asList("CHECK", "JOBS", "FOUND", "LIMIT", "RESULT"))
          .alignRight("JOBS", "FOUND", "LIMIT")
          .print(decision.checks, RampReport::cellsOf, out);
      for (Check check : decision.checks) {
        if (!check.worstJobs.isEmpty()) {
          out.printf("Worst %s: %s%n", word(check.kind), String.join(", ", check.worstJobs));
        }
      }
      out.println();
    }
    out.println(decision.message);
    if (decision.event.isPresent()) {
      out.println(
          revision
              .map(number -> "Published revision " + number + ".")
              .orElse("Dry run. Nothing was published."));
    }
    out.flush();
  }

  private static List<String> cellsOf(Check check) {
    boolean isChange = check.kind == Check.Kind.FAILURES || check.kind == Check.Kind.TIME;
    String format = isChange ? "%+.1f%%" : "%.1f%%";
    return Arrays.asList(
        word(check.kind),
        Long.toString(check.jobs),
        check.jobs == 0 ? "-" : String.format(Locale.ROOT, format, 100 * check.value),
        String.format(Locale.ROOT, format, 100 * check.limit),
        check.jobs == 0 ? "no data" : word(check.outcome));
  }

  void printJson(PrintWriter out) throws IOException {
    ObjectNode json = Json.mapper().createObjectNode();
    json.put("runtime", runtime)
        .put("phase", decision.phase.toString())
        .put("percent", new BigDecimal(decision.share.toPlainString()))
        .put("event", decision.event.map(Object::toString).orElse(null))
        .put("revision", revision.orElse(null))
        .put("message", decision.message);
    ArrayNode checks = json.putArray("checks");
    for (Check check : decision.checks) {
      checks
          .addObject()
          .put("check", word(check.kind))
          .put("jobs", check.jobs)
          .put("found", check.value)
          .put("limit", check.limit)
          .put("result", word(check.outcome))
          .putPOJO("worstJobs", check.worstJobs);
    }
    Json.print(json, out);
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
