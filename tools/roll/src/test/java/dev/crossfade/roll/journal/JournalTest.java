package dev.crossfade.roll.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Step;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  @TempDir Path directory;
  private Path file;

  @BeforeEach
  void copyTheFirstFormat() throws IOException {
    file = directory.resolve("0001-upgrade.jsonl");
    try (InputStream released = JournalTest.class.getResourceAsStream("format-1.jsonl")) {
      Files.copy(released, file);
    }
  }

  @Test
  void theFirstFormatOpensWhole() throws IOException {
    RollState state = new RollDirectory(directory).read();

    assertThat(state.plan.version).isEqualTo("3.3.6");
    assertThat(state.plan.dead).map(RollMember::toString).containsExactly("datanode w9:50010");
    assertThat(state.plan.unreachable).isEmpty();
    assertThat(state.events())
        .map(event -> event.type)
        .containsAll(
            EnumSet.complementOf(
                EnumSet.of(
                    Event.Mark.FINISHED,
                    Event.Mark.PUTTING_BACK,
                    Event.Mark.PUT_BACK,
                    Event.Mark.WARNING,
                    Event.Mark.BASELINE,
                    Event.Mark.APPLICATION_FAILED)));
    assertThat(state.openSteps())
        .map(Step::toString)
        .containsExactly("restart datanode, nodemanager on w1, w2 in /r1");
    assertThat(state.unsure()).map(RollMember::toString).containsExactly("datanode w2:50010");
    assertThat(state.pendingReverts()).containsExactly(Map.entry("replication 16400 main", "1"));
    assertThat(state.pause()).contains("it was asked to");
  }

  @Test
  void aTornLastLineIsDroppedAndWritingGoesOn() throws IOException {
    int events = new RollDirectory(directory).read().events().size();
    Files.writeString(file, "{\"time\":18", StandardOpenOption.APPEND);

    try (Journal journal = new RollDirectory(directory).reopen()) {
      journal.append(new Event(1, Event.Mark.FINISHED, "", "a\nb"));
    }

    assertThat(new RollDirectory(directory).read().events())
        .hasSize(events + 1)
        .last()
        .matches(event -> event.detail.equals("a\nb"));
  }

  @Test
  void damageAndALaterFormatAreNamedAndLeftAsTheyAre() throws IOException {
    String whole = Files.readString(file);

    Files.writeString(file, whole.replace("STEP_BEGAN", "STEP_BEG"));
    assertThatThrownBy(() -> new RollDirectory(directory).reopen())
        .hasMessageEndingWith("line 3 is damaged");

    Files.writeString(file, whole.replace("\"format\":1", "\"format\":3") + "torn");
    assertThatThrownBy(() -> new RollDirectory(directory).reopen())
        .hasMessageContaining("not a journal of format 1");
    assertThat(file).content().endsWith("torn");
  }
}
