package dev.crossfade.roll.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.selector.CrossfadeException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** A roll's file: a line of JSON with the format and the plan, then one for each event. */
public final class Journal implements EventLog, Closeable {
  /** Format 2 only adds to format 1's plan and events, so the same code reads both. */
  private static final int FORMAT = 2;

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.ALL, Visibility.NONE)
          .setVisibility(PropertyAccessor.FIELD, Visibility.ANY);

  private final FileChannel file;
  private final RollState state;

  /** Drops the torn line that a crash may have left. What it announced was not yet done. */
  Journal(Path path) throws IOException {
    byte[] bytes = Files.readAllBytes(path);
    state = parse(path, bytes);
    file = FileChannel.open(path, StandardOpenOption.WRITE, StandardOpenOption.APPEND);
    file.truncate(wholeLinesOf(bytes));
  }

  /** The file appears whole or not at all. */
  static Journal create(Path path, RollPlan plan) throws IOException {
    ObjectNode header = JSON.createObjectNode().put("format", FORMAT).putPOJO("plan", plan);
    Path draft = path.resolveSibling("draft");
    Files.write(
        draft,
        lineOf(header),
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.SYNC);
    Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel directory = FileChannel.open(requireNonNull(path.getParent()))) {
      directory.force(true);
    }
    return new Journal(path);
  }

  static RollState read(Path path) throws IOException {
    return parse(path, Files.readAllBytes(path));
  }

  private static RollState parse(Path path, byte[] bytes) throws IOException {
    String[] lines = new String(bytes, 0, wholeLinesOf(bytes), UTF_8).split("\n", -1);
    int line = 0;
    try {
      JsonNode header = JSON.readTree(lines[0]);
      int format = header.path("format").asInt();
      if (format < 1 || format > FORMAT) {
        throw new CrossfadeException(
            path
                + " is not a journal of format 1 to "
                + FORMAT
                + ". Use the Crossfade that wrote it");
      }
      RollState state = new RollState(JSON.treeToValue(header.required("plan"), RollPlan.class));
      for (line = 1; line < lines.length - 1; line++) {
        state.apply(JSON.readValue(lines[line], Event.class));
      }
      return state;
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new CrossfadeException(path + ": line " + (line + 1) + " is damaged", e);
    }
  }

  private static int wholeLinesOf(byte[] bytes) {
    int length = bytes.length;
    while (length > 0 && bytes[length - 1] != '\n') {
      length--;
    }
    return length;
  }

  @Override
  public void append(Event event) throws IOException {
    ByteBuffer line = ByteBuffer.wrap(lineOf(event));
    while (line.hasRemaining()) {
      file.write(line);
    }
    file.force(false);
    state.apply(event);
  }

  private static byte[] lineOf(Object value) throws JsonProcessingException {
    return (JSON.writeValueAsString(value) + "\n").getBytes(UTF_8);
  }

  @Override
  public RollState state() {
    return state;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
