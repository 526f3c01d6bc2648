package dev.crossfade.compare;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.YamlNode;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a batch: a YAML list of jobs. */
public final class JobsFile {
  private JobsFile() {}

  public static List<JobSpec> read(Path file) throws IOException {
    return YamlNode.read(file, JobsFile::jobsIn);
  }

  private static List<JobSpec> jobsIn(YamlNode document) {
    if (!document.isList()) {
      throw new CrossfadeException("expected a list of jobs, each of which begins with '- name:'");
    }
    Map<String, JobSpec> jobs = new LinkedHashMap<>();
    for (YamlNode node : document.items()) {
      JobSpec job = job(node);
      if (jobs.put(job.name, job) != null) {
        throw node.mistake("another job is called " + Printable.quote(job.name));
      }
    }
    return new ArrayList<>(jobs.values());
  }

  private static JobSpec job(YamlNode node) {
    Map<String, YamlNode> fields = node.fields("a job", "name", "command", "output", "leader-only");
    YamlNode name = fields.get("name");
    YamlNode command = fields.get("command");
    if (name == null || command == null) {
      throw node.mistake("a job needs a name and a command");
    }
    YamlNode leaderOnly = fields.get("leader-only");
    YamlNode output = fields.get("output");
    return new JobSpec(
        name.text(),
        command.isList()
            ? command.items().stream().map(YamlNode::untrimmedText).collect(toList())
            : Arrays.asList("bash", "-ec", command.text()),
        output == null ? Collections.emptyList() : output.texts(),
        leaderOnly != null && leaderOnly.flag("leader-only"));
  }
}
