package dev.crossfade.cluster.conf;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Streams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A part of a user's YAML file, which knows its line. Every value is the text that was typed. */
public final class YamlNode {
  private static final int MAX_BYTES = 2 << 20;

  private final @Nullable Node node;

  private YamlNode(@Nullable Node node) {
    this.node = node;
  }

  /** Each mistake that the reader throws gets the file's name. */
  public static <T> T read(Path file, Function<YamlNode, T> reader) throws IOException {
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      throw new CrossfadeException(file + " is not a file that can be read");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = Streams.readUpTo(in, MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new CrossfadeException("it is larger than the limit of 2 MiB");
      }
      LoaderOptions options = new LoaderOptions();
      options.setMergeOnCompose(true);
      return reader.apply(
          new YamlNode(
              new Yaml(options).compose(new UnicodeReader(new ByteArrayInputStream(bytes)))));
    } catch (MarkedYAMLException e) {
      throw new CrossfadeException(
          String.format("%s: line %d: %s", file, e.getProblemMark().getLine() + 1, e.getProblem()),
          e);
    } catch (YAMLException e) {
      throw new CrossfadeException(file + " is not YAML in UTF-8: " + e.getMessage(), e);
    } catch (CrossfadeException e) {
      throw e.at(file.toString());
    }
  }

  /** The fields that are given, of those that are allowed. */
  public Map<String, YamlNode> fields(String what, String... allowed) {
    List<String> names = Arrays.asList(allowed);
    if (!(node instanceof MappingNode)) {
      throw mistake("expected " + what + ", with the fields " + names);
    }
    Map<String, YamlNode> fields = new LinkedHashMap<>();
    for (NodeTuple field : ((MappingNode) node).getValue()) {
      YamlNode key = new YamlNode(field.getKeyNode());
      if (!names.contains(key.text())) {
        throw key.mistake(Printable.quote(key.text()) + " is not one of the fields " + names);
      }
      if (fields.put(key.text(), new YamlNode(field.getValueNode())) != null) {
        throw key.mistake(key.text() + " appears twice");
      }
    }
    return fields;
  }

  /** Whether it is a list with something in it. */
  public boolean isList() {
    return node instanceof SequenceNode && !((SequenceNode) node).getValue().isEmpty();
  }

  /** A single value counts as a list of one. */
  public List<YamlNode> items() {
    return isList()
        ? ((SequenceNode) requireNonNull(node))
            .getValue().stream().map(YamlNode::new).collect(toList())
        : Collections.singletonList(this);
  }

  public List<String> texts() {
    return items().stream().map(YamlNode::text).collect(toList());
  }

  public String text() {
    String text = node instanceof ScalarNode ? ((ScalarNode) node).getValue().trim() : "";
    if (text.isEmpty()) {
      throw mistake("expected some text");
    }
    return text;
  }

  /** The text with any blanks that were quoted around it. It may be empty. */
  public String untrimmedText() {
    if (!(node instanceof ScalarNode)) {
      throw mistake("expected some text");
    }
    return ((ScalarNode) node).getValue();
  }

  public boolean flag(String name) {
    if (!text().matches("(?i)true|false|yes|no")) {
      throw mistake(name + " is true or false");
    }
    return text().matches("(?i)true|yes");
  }

  public int number(int least, int most) {
    int number = text().matches("\\d{1,9}") ? Integer.parseInt(text()) : -1;
    if (number < least || number > most) {
      throw mistake(
          "expected a whole number from "
              + least
              + " to "
              + most
              + ", not "
              + Printable.quote(text()));
    }
    return number;
  }

  public CrossfadeException mistake(String what) {
    int line = node == null ? 0 : node.getStartMark().getLine();
    return new CrossfadeException("line " + (line + 1) + ": " + what);
  }
}
