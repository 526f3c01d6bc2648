package dev.crossfade.selector.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.Result;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** What a recorder remembers. */
class CheckpointTest {
  /** Application 1_0002, a run of the job ff, passed on h2 (Hadoop 2.7.3) at the time 9. */
  private static final String FORMAT_1 =
      """
      00000001
      0000000000000009 00000001 0000000000000001 00000000 0000000000000009 0001 04
      00000001 0002 6832 0005 322e372e33
      00000001 00000000000000ff 0002 6832 0000000000000009 01 00 00 00
      00000000
      """;

  @Test
  void formatOneOpens() throws IOException {
    var file = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(file)) {
      out.write(HexFormat.of().parseHex(FORMAT_1.replaceAll("\\s", "")));
    }
    ApplicationRecord failure =
        run(3, 10)
            .set(RecordColumn.RUNTIME, "h3")
            .set(RecordColumn.HADOOP, "3.3.6")
            .set(RecordColumn.BASIS, Basis.POLICY)
            .set(RecordColumn.RESULT, Result.FAILED)
            .cause(new FailureCause("java.lang.NoSuchMethodError", "gone"))
            .build();

    Checkpoint checkpoint = Checkpoint.read(new ByteArrayInputStream(file.toByteArray()));

    assertThat(checkpoint.recorded.lacks(run(2, 9).build())).isFalse();
    assertThat(checkpoint.recorded.lacks(failure)).isTrue();
    assertThat(checkpoint.guard.review(List.of(failure), Holds.NONE).all())
        .extracting(hold -> hold.runtime)
        .containsExactly("h2");
    assertThat(checkpoint.encode()).isEqualTo(file.toByteArray());
  }

  @Test
  void anApplicationThatOutlivesItsNeighboursIsRecordedAndTheyAreNotAgain() {
    long later = 2 * RecordedApplications.MEMORY.toMillis();
    RecordedApplications recorded = new RecordedApplications();
    recorded.add(run(1, 1).build());
    recorded.add(run(1_000_000, later).build());

    recorded.forgetOld();

    assertThat(recorded.lacks(run(1, 1).build())).isFalse();
    assertThat(recorded.lacks(run(2, later).build())).isTrue();
  }

  private static ApplicationRecord.Builder run(int id, long finished) {
    return ApplicationRecord.builder()
        .set(RecordColumn.APPLICATION, "application_1_" + id)
        .set(RecordColumn.JOB, "ff")
        .set(RecordColumn.FINISHED_MS, finished);
  }
}
