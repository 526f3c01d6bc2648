package dev.crossfade.jobs.history;

import dev.crossfade.cluster.conf.YamlNode;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Glob;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.RecordLine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/**
 * An operator's file that says which team owns which users and queues. A job belongs to its user's
 * team, or else to its queue's.
 */
public final class Teams {
  /** The team of a job that the file does not cover. */
  public static final String NO_TEAM = "(no team)";

  private final Set<String> names = new LinkedHashSet<>();
  private final Members users = new Members("user", Glob::matches);
  private final Members queues = new Members("queue", Glob::matchesQueue);

  private Teams(YamlNode file) {
    for (YamlNode entry : file.items()) {
      Map<String, YamlNode> fields = entry.fields("a list of teams", "team", "users", "queues");
      YamlNode name = fields.get("team");
      if (name == null || fields.size() == 1) {
        throw entry.mistake("each entry needs a team, and its users or its queues");
      }
      String team = Printable.line(name.text());
      names.add(team);
      fields.forEach(
          (field, value) -> {
            if (!field.equals("team")) {
              value
                  .items()
                  .forEach(item -> (field.equals("users") ? users : queues).add(item, team));
            }
          });
    }
  }

  public static Teams read(Path file) throws IOException {
    return YamlNode.read(file, Teams::new);
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(names);
  }

  public String of(String user, String queue) {
    String team = users.teamOf(user);
    return team.equals(NO_TEAM) ? queues.teamOf(queue) : team;
  }

  public String of(RecordLine line) {
    return of(line.commonText(RecordColumn.USER_NAME), line.commonText(RecordColumn.QUEUE));
  }

  /** The users or the queues. A whole name wins over patterns, and of those the first. */
  private static final class Members {
    private static final Pattern SEPARATORS = Pattern.compile("[,;\\s]+");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}]");

    private final String kind;
    private final BiPredicate<String, String> matches;
    private final Map<String, String> teams = new LinkedHashMap<>();
    private final Map<String, String> answers = new ConcurrentHashMap<>();

    Members(String kind, BiPredicate<String, String> matches) {
      this.kind = kind;
      this.matches = matches;
    }

    /** Without brackets, YAML takes {@code ann, bob} for one name. */
    void add(YamlNode item, String team) {
      for (String name : SEPARATORS.split(item.text(), 0)) {
        if (INVISIBLE.matcher(name).find()) {
          throw item.mistake(Printable.quote(name) + " has an invisible character");
        }
        String other = teams.putIfAbsent(name, team);
        if (other != null && !other.equals(team)) {
          throw item.mistake(
              String.format("the %s %s is already in %s", kind, Printable.quote(name), other));
        }
      }
    }

    String teamOf(String name) {
      return answers.computeIfAbsent(name, this::lookUp);
    }

    private String lookUp(String name) {
      return teams.entrySet().stream()
          .filter(member -> matches.test(member.getKey(), name))
          .min(Comparator.comparing(member -> member.getKey().contains("*")))
          .map(Map.Entry::getValue)
          .orElse(NO_TEAM);
    }
  }
}
