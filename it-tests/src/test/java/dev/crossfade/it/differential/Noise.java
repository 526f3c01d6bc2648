package dev.crossfade.it.differential;

import static java.util.Map.entry;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Masks what differs between two runs on the same Hadoop. */
final class Noise {
  private static final List<Map.Entry<String, String>> MASKS =
      List.of(
          // A server's stack trace, which travels in the message of its exception.
          entry("(?m)\\n(stderr: )?\\t(at |\\.\\.\\. \\d+ more).*", ""),
          entry("(localhost|127\\.0\\.0\\.1)(:|_|%3A)\\d+", "$1$2PORT"),
          entry("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d", "TIME"),
          entry("\\w{3} \\w{3} \\d\\d \\d\\d:\\d\\d:\\d\\d \\S+ \\d{4}", "TIME"),
          entry("\\w{3} \\d\\d/\\w{3}/\\d\\d \\d\\d:\\d\\d:\\d\\d:\\d+\\S+", "TIME"),
          entry("\\d+-\\w{3}-\\d{4} \\d\\d:\\d\\d:\\d\\d( \\([\\w, ]*sec\\))?", "TIME"),
          entry("RPC Port : \\d+", "RPC Port : PORT"),
          entry("INodeFile@\\p{XDigit}+", "INodeFile"),
          entry("(?<!\\d)\\d{13}(?!\\d)", "MILLIS"),
          entry("/done/\\d{4}/\\d\\d/\\d\\d/", "/done/DATE/"),
          entry("\\.Trash/\\d{12}", ".Trash/TIME"),
          entry("in \\d+ milliseconds", "in N milliseconds"),
          entry("DFSClient_NONMAPREDUCE_-?\\d+_\\d+", "CLIENT"),
          entry("\\d+ (MB|vcore)-seconds", "N $1-seconds"),
          // Counters of time and memory, and one that includes the size of job.xml.
          entry(
              "(?m)^(\\s*(Total .*(time spent|milliseconds taken).*|.* \\(ms\\)|.* \\(bytes\\).*"
                  + "|FILE: Number of bytes written))=\\d+",
              "$1=N"));

  private Noise() {}

  static Outcome mask(Outcome outcome, Path sandbox) {
    String text = outcome.text().replace(sandbox.toString(), "SANDBOX");
    for (Map.Entry<String, String> mask : MASKS) {
      text = text.replaceAll(mask.getKey(), mask.getValue());
    }
    return new Outcome(outcome.meantToSucceed(), outcome.succeeded(), text);
  }
}
