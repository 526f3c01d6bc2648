package dev.crossfade.cluster.web;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;

/** Parses the JSON of daemons, up to a size. */
final class JsonPages {
  /** A NameNode lists its DataNodes in one string, of about 500 bytes for each. */
  static final int MAX_ANSWER_BYTES = 128 << 20;

  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(MAX_ANSWER_BYTES)
                      .maxDocumentLength(MAX_ANSWER_BYTES)
                      .build())
              .build());

  private JsonPages() {}

  static JsonNode parse(InputStream page, String path) throws IOException {
    try {
      return JSON.readTree(page);
    } catch (JsonProcessingException e) {
      // The parser's message would quote the page.
      throw new IOException(path + " is not a Hadoop daemon's JSON of at most 128 MiB");
    }
  }

  /** Several beans hold JSON inside a string. */
  static JsonNode embedded(JsonNode text) throws IOException {
    return JSON.readTree(text.asText(""));
  }
}
