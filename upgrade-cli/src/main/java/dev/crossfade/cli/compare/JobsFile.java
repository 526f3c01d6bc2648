package dev.crossfade.cli.compare;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Streams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

/** Reads a batch: a YAML list of jobs. Every value is taken as the text that was typed. */
final class JobsFile {
  private static final int MAX_BYTES = 2 << 20;
  private static final List<String> FIELDS =
      Arrays.asList("name", "command", "output", "leader-only");

  private JobsFile() {}

  static List<JobSpec> read(Path file) throws IOException {
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      throw new CrossfadeException(file + " is not a file that can be read");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = Streams.readUpTo(in, MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new CrossfadeException("it is larger than the limit of 2 MiB");
      }
      return jobsIn(
          new Yaml(new LoaderOptions())
              .compose(new UnicodeReader(new ByteArrayInputStream(bytes))));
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

  private static List<JobSpec> jobsIn(@Nullable Node document) {
    if (!(document instanceof SequenceNode) || ((SequenceNode) document).getValue().isEmpty()) {
      throw new CrossfadeException("expected a list of jobs, each of which begins with '- name:'");
    }
    Map<String, JobSpec> jobs = new LinkedHashMap<>();
    for (Node node : ((SequenceNode) document).getValue()) {
      JobSpec job = job(node);
      if (jobs.put(job.name, job) != null) {
        throw mistake(node, "another job is called " + Printable.quote(job.name));
      }
    }
    return new ArrayList<>(jobs.values());
  }

  private static JobSpec job(Node node) {
    Map<String, Node> fields = fieldsOf(node);
    Node name = fields.get("name");
    Node command = fields.get("command");
    if (name == null || command == null) {
      throw mistake(node, "a job needs a name and a command");
    }
    Node leaderOnly = fields.get("leader-only");
    if (leaderOnly != null && !text(leaderOnly).matches("(?i)true|false|yes|no")) {
      throw mistake(leaderOnly, "leader-only is true or false");
    }
    Node output = fields.get("output");
    return new JobSpec(
        text(name),
        command instanceof SequenceNode
            ? texts(command)
            : Arrays.asList("bash", "-ec", text(command)),
        output == null ? Collections.emptyList() : texts(output),
        leaderOnly != null && text(leaderOnly).matches("(?i)true|yes"));
  }

  private static Map<String, Node> fieldsOf(Node job) {
    if (!(job instanceof MappingNode)) {
      throw mistake(job, "expected a job, with the fields " + FIELDS);
    }
    Map<String, Node> fields = new HashMap<>();
    for (NodeTuple field : ((MappingNode) job).getValue()) {
      String key = text(field.getKeyNode());
      if (!FIELDS.contains(key)) {
        throw mistake(
            field.getKeyNode(), Printable.quote(key) + " is not one of the fields " + FIELDS);
      }
      if (fields.put(key, field.getValueNode()) != null) {
        throw mistake(field.getKeyNode(), key + " appears twice");
      }
    }
    return fields;
  }

  private static List<String> texts(Node node) {
    if (!(node instanceof SequenceNode) || ((SequenceNode) node).getValue().isEmpty()) {
      return Collections.singletonList(text(node));
    }
    return ((SequenceNode) node).getValue().stream().map(JobsFile::text).collect(toList());
  }

  private static String text(Node node) {
    String text = node instanceof ScalarNode ? ((ScalarNode) node).getValue().trim() : "";
    if (text.isEmpty()) {
      throw mistake(node, "expected some text");
    }
    return text;
  }

  private static CrossfadeException mistake(Node node, String what) {
    return new CrossfadeException("line " + (node.getStartMark().getLine() + 1) + ": " + what);
  }
}
