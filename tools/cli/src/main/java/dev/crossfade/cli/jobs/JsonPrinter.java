package dev.crossfade.cli.jobs;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.crossfade.cli.print.Json;
import dev.crossfade.jobs.history.Verdict;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One object, whose rows are printed as they come. */
final class JsonPrinter implements RowPrinter {
  private final Grouping by;
  private final PrintWriter out;
  private final JsonGenerator json;

  JsonPrinter(Grouping by, PrintWriter out) throws IOException {
    this.by = by;
    this.out = out;
    json =
        Json.mapper()
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .createGenerator(out)
            .useDefaultPrettyPrinter();
    json.writeStartObject();
    json.writeArrayFieldStart("rows");
  }

  @Override
  public void add(Row row) {
    Map<String, Object> runtimes = new LinkedHashMap<>();
    row.runtimes.forEach(
        (runtime, counts) -> runtimes.put(runtime, named(Row.FIGURES, Row.figuresOf(counts))));
    Map<String, @Nullable Object> fields = named(by.fields, row.values);
    fields.put("runtimes", runtimes);
    try {
      json.writeObject(fields);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, @Nullable Object> named(List<String> names, List<?> values) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      fields.put(names.get(i), values.get(i));
    }
    return fields;
  }

  @Override
  public void finish(Summary summary) throws IOException {
    json.writeEndArray();
    json.writeNumberField("totalRows", summary.rows);
    json.writeNumberField("applications", summary.applications);
    json.writeNumberField("applicationsMoved", summary.applicationsOnTarget);
    if (by.judgesJobs()) {
      json.writeNumberField("applicationsOfRareJobs", summary.applicationsOfRareJobs);
      json.writeObjectFieldStart("verdicts");
      for (Verdict verdict : Verdict.values()) {
        json.writeNumberField(verdict.toString(), summary.verdicts.getOrDefault(verdict, 0L));
      }
      json.writeEndObject();
    }
    json.writeObjectField("damaged", summary.damaged);
    json.writeEndObject();
    json.flush();
    out.println();
    out.flush();
  }
}
