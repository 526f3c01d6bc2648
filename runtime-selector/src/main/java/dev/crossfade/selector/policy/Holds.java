package dev.crossfade.selector.policy;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** All holds, oldest first, and their stored form: a header, and a line of fields for each. */
public final class Holds {
  public static final Holds NONE = new Holds(Collections.emptyList());

  private static final String HEADER = "format 1";
  private static final int FIELDS = 9;

  private final List<Hold> all;

  /** By the key of the job, and by that of its workflow. */
  private final Map<Long, List<Hold>> byKey = new HashMap<>();

  public Holds(Collection<Hold> holds) {
    all = Collections.unmodifiableList(new ArrayList<>(holds));
    for (Hold hold : all) {
      byKey.computeIfAbsent(hold.job, key -> new ArrayList<>(1)).add(hold);
      if (hold.workflow != hold.job) {
        byKey.computeIfAbsent(hold.workflow, key -> new ArrayList<>(1)).add(hold);
      }
    }
  }

  public List<Hold> all() {
    return all;
  }

  /**
   * The holds that move this job: its own, and those on jobs that it submits. A job may name any
   * application as its parent, so only the same user's count.
   */
  public List<Hold> moving(String user, long job) {
    List<Hold> holds = byKey.get(job);
    if (holds == null) {
      return Collections.emptyList();
    }
    String stored = Printable.line(user);
    return holds.stream().filter(hold -> hold.user.equals(stored)).collect(toList());
  }

  /** The hold that was placed on this job itself. */
  public Optional<Hold> on(String user, long job) {
    return moving(user, job).stream().filter(hold -> hold.job == job).findFirst();
  }

  /** Adds a hold, in place of any on the same job and workflow. */
  public Holds with(Hold hold) {
    List<Hold> changed = new ArrayList<>(all);
    changed.removeIf(
        other ->
            other.job == hold.job
                && other.workflow == hold.workflow
                && other.user.equals(hold.user));
    changed.add(hold);
    return new Holds(changed);
  }

  public Holds without(Predicate<Hold> released) {
    return new Holds(all.stream().filter(released.negate()).collect(toList()));
  }

  public String encode() {
    StringBuilder text = new StringBuilder(HEADER).append('\n');
    for (Hold hold : all) {
      text.append(
          String.join(
              "\t",
              RecurringJob.format(hold.job),
              RecurringJob.format(hold.workflow),
              hold.user,
              hold.name,
              hold.runtime,
              hold.cause.toString(),
              hold.application,
              Long.toString(hold.time),
              hold.author));
      text.append('\n');
    }
    return text.toString();
  }

  public static Holds decode(String text) {
    String[] lines = text.split("\n", -1);
    if (!lines[0].equals(HEADER) || !lines[lines.length - 1].isEmpty()) {
      throw new CrossfadeException(
          "this is not a whole list of holds in " + HEADER + ", which this release reads");
    }
    List<Hold> holds = new ArrayList<>();
    for (int i = 1; i < lines.length - 1; i++) {
      try {
        holds.add(decodeLine(lines[i].split("\t", -1)));
      } catch (IllegalArgumentException e) {
        throw new CrossfadeException("line " + (i + 1) + " is not a hold", e);
      }
    }
    return new Holds(holds);
  }

  private static Hold decodeLine(String[] fields) {
    if (fields.length != FIELDS) {
      throw new IllegalArgumentException("it has " + fields.length + " fields");
    }
    return new Hold(
        RecurringJob.parse(fields[0]),
        RecurringJob.parse(fields[1]),
        fields[2],
        fields[3],
        fields[4],
        Hold.Cause.valueOf(fields[5].toUpperCase(Locale.ROOT)),
        fields[6],
        Long.parseLong(fields[7]),
        fields[8]);
  }
}
