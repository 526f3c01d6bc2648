package dev.crossfade.cli.print;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator.Feature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;

/** What {@code --json} prints: an object's fields, in their order. */
public final class Json {
  private Json() {}

  /** Prints as it goes, so that a large answer is never held as text. */
  public static void print(Object value, PrintWriter out) throws IOException {
    mapper()
        .writerWithDefaultPrettyPrinter()
        .without(Feature.AUTO_CLOSE_TARGET)
        .writeValue(out, value);
    out.println();
    out.flush();
  }

  public static ObjectMapper mapper() {
    return new ObjectMapper()
        .setVisibility(PropertyAccessor.ALL, Visibility.NONE)
        .setVisibility(PropertyAccessor.FIELD, Visibility.ANY);
  }
}
