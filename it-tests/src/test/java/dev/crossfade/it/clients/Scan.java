package dev.crossfade.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.SubmittedJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** One run of {@code crossfade scan --json}. */
public record Scan(int exitCode, JsonNode json) {
  /** The arguments come singly or in lists. */
  public static Scan of(Object... arguments) throws Exception {
    Cli run =
        Cli.run(
            SubmittedJob.options("scan", "--json", SubmittedJob.options(arguments))
                .toArray(String[]::new));
    assertThat(run.err()).isEmpty();
    return new Scan(run.exitCode(), new ObjectMapper().readTree(run.out()));
  }

  /** The findings that name this class as a caller. */
  public List<JsonNode> about(String caller) {
    return json.get("findings").valueStream().filter(f -> f.get("callers").has(caller)).toList();
  }

  /** Writes a jar with these entries. */
  public static Path jar(Path file, Map<String, byte[]> entries) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(file))) {
      for (var entry : new TreeMap<>(entries).entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return file;
  }
}
