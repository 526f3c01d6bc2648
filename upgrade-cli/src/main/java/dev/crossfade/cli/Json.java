package dev.crossfade.cli;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;

/** What {@code --json} prints: an object's fields, in their order. */
public final class Json {
  private Json() {}

  public static String of(Object value) throws JsonProcessingException {
    return mapper().writerWithDefaultPrettyPrinter().writeValueAsString(value);
  }

  public static ObjectMapper mapper() {
    return new ObjectMapper()
        .setVisibility(PropertyAccessor.ALL, Visibility.NONE)
        .setVisibility(PropertyAccessor.FIELD, Visibility.ANY);
  }
}
