package dev.crossfade.it.hdfs.history;

import static dev.crossfade.it.hdfs.history.NamespaceView.BROKEN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Plays a history on one NameNode, and checks that another finds the same in its storage. */
public final class Downgrade {
  private final NameNodeJvm writer;
  private final NameNodeJvm reader;
  private final String empty;
  private final String edits;
  private final String image;
  private final String saved;

  /** The reader loads the writer's image or edits, and saves an image, which both then load. */
  public enum Stage {
    LIVE,
    BY_IMAGE,
    BY_IMAGE_SAVED,
    BY_IMAGE_BACK,
    BY_EDITS,
    BY_EDITS_SAVED,
    BY_EDITS_BACK;

    Set<Stage> withThoseThatItNeeds() {
      Set<Stage> stages = EnumSet.range(compareTo(BY_EDITS) < 0 ? LIVE : BY_EDITS, this);
      stages.add(LIVE);
      return stages;
    }
  }

  /** Only the details change while a history shrinks. */
  public record Failure(Stage stage, String fact, String details) {
    public String kind() {
      return stage + " " + fact;
    }
  }

  public Downgrade(NameNodeJvm formatter, NameNodeJvm writer, NameNodeJvm reader, Path parent)
      throws IOException {
    this.writer = writer;
    this.reader = reader;
    Path directory = Files.createTempDirectory(parent, "storage");
    empty = directory.resolve("empty").toString();
    edits = directory.resolve("edits").toString();
    image = directory.resolve("image").toString();
    saved = directory.resolve("saved").toString();
    formatter.format(empty);
  }

  public List<String> playRandom(long seed, int length) throws IOException {
    return writer.playRandom(empty, seed, length);
  }

  /** Returns the errors of the lines that failed. */
  public List<String> play(List<String> history) throws IOException {
    return writer.play(empty, history);
  }

  /** Checks the history that was played last. */
  public Optional<Failure> check() {
    return check(EnumSet.allOf(Stage.class));
  }

  private Optional<Failure> check(Set<Stage> stages) {
    Map<String, String> expected = Map.of();
    for (Stage stage : stages) {
      try {
        Map<String, String> found = viewAt(stage);
        expected = stage == Stage.LIVE ? found : expected;
        compare(expected, found);
      } catch (Mismatch e) {
        return Optional.of(new Failure(stage, e.fact, e.getMessage()));
      } catch (IOException e) {
        return Optional.of(new Failure(stage, "throws", rootCauseIn(e)));
      }
    }
    return Optional.empty();
  }

  private static String rootCauseIn(IOException remote) {
    String trace = remote.toString().replaceFirst("(?s).*Caused by: ", "");
    return String.join("\n", trace.lines().limit(5).toList());
  }

  private Map<String, String> viewAt(Stage stage) throws IOException {
    switch (stage) {
      case LIVE -> {
        Map<String, String> live = writer.view();
        writer.copyTo(edits);
        return live;
      }
      case BY_IMAGE -> reader.load(checkpoint(writer, image));
      case BY_EDITS -> reader.load(edits);
      case BY_IMAGE_SAVED, BY_EDITS_SAVED -> reader.load(checkpoint(reader, saved));
      case BY_IMAGE_BACK, BY_EDITS_BACK -> {
        writer.load(saved);
        return writer.view();
      }
    }
    return reader.view();
  }

  private static String checkpoint(NameNodeJvm nameNode, String target) throws IOException {
    nameNode.saveNamespace();
    nameNode.copyTo(target);
    return target;
  }

  private static void compare(Map<String, String> expected, Map<String, String> found)
      throws Mismatch {
    TreeSet<String> facts = new TreeSet<>(expected.keySet());
    facts.addAll(found.keySet());
    facts.removeIf(
        fact ->
            Objects.equals(expected.get(fact), found.get(fact))
                && !found.get(fact).startsWith(BROKEN));
    if (!facts.isEmpty()) {
      List<String> lines =
          facts.stream()
              .limit(4)
              .map(fact -> fact + ": " + expected.get(fact) + " -> " + found.get(fact))
              .toList();
      throw new Mismatch(facts.first().replaceFirst("^/\\S* ", ""), String.join("\n", lines));
    }
  }

  /** Drops lines for as long as the history still fails in the same way. */
  public List<String> shrink(List<String> history, Failure failure) throws IOException {
    List<String> shortest = history;
    int size = history.size() / 4;
    while (size > 0) {
      int before = shortest.size();
      for (int end = shortest.size(); end > 0; end -= size) {
        List<String> shorter = new ArrayList<>(shortest);
        shorter.subList(Math.max(0, end - size), end).clear();
        play(shorter);
        if (check(failure.stage().withThoseThatItNeeds())
            .filter(again -> again.kind().equals(failure.kind()))
            .isPresent()) {
          shortest = shorter;
        }
      }
      size = size == 1 && shortest.size() < before ? 1 : size / 2;
    }
    return shortest;
  }

  private static final class Mismatch extends Exception {
    private static final long serialVersionUID = 1;
    private final String fact;

    Mismatch(String fact, String details) {
      super(details);
      this.fact = fact;
    }
  }
}
