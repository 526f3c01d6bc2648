package dev.crossfade.it.records;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.StateDirectories;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.journal.JournalWriter;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.state.RecordJournal;
import dev.crossfade.selector.state.RecordQuota;
import dev.crossfade.selector.state.RecordStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.AccessControlException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/** Each application is recorded once, on a real NameNode, whatever its writers do. */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
class RecordJournalIT {
  private static final Duration RETENTION = Duration.ofDays(3);
  private static final long NOW = System.currentTimeMillis();

  private Sandbox sandbox;
  private StateDirectories directories;
  private DistributedFileSystem hdfs;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    sandbox = Sandboxes.withQuickCloses(directory);
    sandbox.add(Role.NAME_NODE, Hadoops.OLD);
    sandbox.add(Role.DATA_NODE, Hadoops.OLD);
    sandbox.start();
    directories = new StateDirectories(sandbox);
    hdfs = (DistributedFileSystem) FileSystem.get(WordCountRun.confOf(sandbox));
  }

  @AfterAll
  void stop() {
    sandbox.close();
  }

  @Test
  void whileFourWritersRaceMergeAndStartAgain() throws Exception {
    StateDirectory state = directories.ownedByYarn("/race");
    List<ApplicationRecord> all = records(1, 600, 0);
    List<FutureTask<Boolean>> writers = new ArrayList<>();
    for (int seed = 0; seed < 4; seed++) {
      Random random = new Random(seed);
      writers.add(new FutureTask<>(() -> writeAll(all, state, random), true));
      new Thread(writers.get(seed)).start();
    }
    for (FutureTask<Boolean> writer : writers) {
      writer.get();
    }

    assertThat(StoredRecords.idsIn(state)).containsExactlyInAnyOrderElementsOf(idsOf(all));
  }

  /** Merges come milliseconds apart here, so files do vanish under a writer, which tries again. */
  private static void writeAll(List<ApplicationRecord> all, StateDirectory state, Random random) {
    JournalWriter writer = new JournalWriter(state, RETENTION);
    int failures = 0;
    for (int seen = 0; all.stream().anyMatch(writer::lacks); ) {
      seen = Math.min(all.size(), seen + random.nextInt(20));
      writer = random.nextInt(10) == 0 ? new JournalWriter(state, RETENTION) : writer;
      try {
        writer.catchUp();
        writer.append(all.subList(0, seen));
        if (random.nextInt(8) == 0) {
          writer.sealAfter(Duration.ZERO);
        }
      } catch (IOException e) {
        assertThat(++failures).as(e.toString()).isLessThan(100);
      }
    }
  }

  @Test
  void whenAWriterWakesAfterItsNumberWasMergedAndRemoved() throws Exception {
    StateDirectory state = directories.ownedByYarn("/stale");
    JournalWriter stale = caughtUp(state);
    JournalWriter other = caughtUp(state);
    other.append(records(1, 10, 0));
    other.sealAfter(Duration.ZERO);
    other.sealAfter(Duration.ZERO);

    stale.append(records(1, 12, 0));
    stale.append(records(1, 12, 0));
    stale.sealAfter(Duration.ZERO);

    assertThat(StoredRecords.idsIn(state)).isEqualTo(idsOf(records(1, 12, 0)));
  }

  @Test
  void whenAWriterDiesBeforeTheCheckpointOfItsMerge() throws Exception {
    StateDirectory state = directories.ownedByYarn("/crash");
    JournalWriter dying = caughtUp(state);
    dying.append(records(1, 5, 0));
    dying.sealAfter(Duration.ZERO);
    hdfs.delete(
        new RecordJournal(state).list().checkpoints.lastEntry().getValue().getPath(), false);
    assertThat(StoredRecords.idsIn(state)).isEqualTo(idsOf(records(1, 5, 0)));

    JournalWriter next = caughtUp(state);
    next.append(records(1, 6, 0));

    assertThat(new RecordJournal(state).list().checkpoints).hasSize(2);
    assertThat(StoredRecords.idsIn(state)).isEqualTo(idsOf(records(1, 6, 0)));
  }

  @Test
  void whenTheJournalIsDeletedOrABatchIsDamaged() throws Exception {
    StateDirectory state = directories.ownedByYarn("/loss");
    JournalWriter writer = caughtUp(state);
    writer.append(records(1, 5, 0));
    writer.sealAfter(Duration.ZERO);
    hdfs.delete(path("/loss/records/v1/_journal"), true);
    writer.catchUp();
    long next = new RecordJournal(state).list().entries.lastKey() + 1;
    new RecordJournal(state).append(next, new byte[] {1, 2, 3});

    assertThatIOException().isThrownBy(writer::catchUp).withMessageContaining(next + ". If it is");
    hdfs.delete(path("/loss/records/v1/_journal/" + next), false);
    writer.catchUp();
    writer.append(records(1, 8, 0));
    writer.sealAfter(Duration.ZERO);

    assertThat(StoredRecords.idsIn(state)).isEqualTo(idsOf(records(1, 8, 0)));
  }

  @Test
  void daysArePartitionsOfFewFilesAndExpire() throws Exception {
    StateDirectory state = directories.ownedByYarn("/days");
    JournalWriter writer = caughtUp(state);
    for (int batch = 0; batch < 6; batch++) {
      writer.append(records(10 * batch, 10 * batch + 9, List.of(5, 1, 0).get(batch / 2)));
    }
    writer.sealAfter(Duration.ZERO);
    writer.sealAfter(Duration.ZERO);

    assertThat(hdfs.globStatus(path("/days/records/v1/day=*/*")))
        .extracting(file -> file.getPath().getParent().getName())
        .containsExactly(
            "day=" + RecordStore.dayOf(NOW - Duration.ofDays(1).toMillis()),
            "day=" + RecordStore.dayOf(NOW));
    assertThat(hdfs.listStatus(path("/days/records/v1/_journal"))).hasSize(4);
    assertThat(StoredRecords.in(state)).hasSize(40);
    assertThat(caughtUp(state).append(records(0, 9, 5))).isZero();
  }

  @Test
  void onlyThoseWhomTheOperatorLetsInCanRead() throws Exception {
    StateDirectory state = directories.ownedByYarn("/private");
    JournalWriter writer = caughtUp(state);
    writer.append(records(1, 2, 0));
    writer.sealAfter(Duration.ZERO);
    StateDirectory asAlice = directories.as("alice", "/private");
    assertThatThrownBy(() -> StoredRecords.in(asAlice)).isInstanceOf(AccessControlException.class);

    hdfs.setPermission(path("/private/records"), new FsPermission((short) 0755));
    writer.append(records(3, 3, 0));
    writer.sealAfter(Duration.ZERO);

    assertThat(StoredRecords.in(asAlice)).hasSize(3);
    assertThatThrownBy(() -> caughtUp(asAlice).append(records(4, 4, 0)))
        .isInstanceOf(AccessControlException.class);
    for (FileStatus file : hdfs.globStatus(path("/private/records/v1/*/*"))) {
      assertThat(file.getPermission().toString()).isEqualTo("rw-r--r--");
    }
  }

  @Test
  void halfOfAQuotaIsKeptForPins() throws Exception {
    StateDirectory state = directories.ownedByYarn("/quota");
    hdfs.setQuota(path("/quota"), 14, Long.MAX_VALUE);
    RecordQuota quota = new RecordQuota(WordCountRun.confOf(sandbox));
    JournalWriter writer = caughtUp(state);
    quota.requireRoomIn(state);

    writer.append(records(1, 1, 0));

    assertThatThrownBy(() -> quota.requireRoomIn(state)).hasMessageContaining("Raise the quota");
  }

  private static JournalWriter caughtUp(StateDirectory state) throws IOException {
    JournalWriter writer = new JournalWriter(state, RETENTION);
    writer.catchUp();
    return writer;
  }

  private static List<ApplicationRecord> records(int first, int last, int daysAgo) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(
            id ->
                ApplicationRecord.builder()
                    .set(RecordColumn.APPLICATION, "application_1_" + (4000 + id))
                    .set(RecordColumn.FINISHED_MS, NOW - Duration.ofDays(daysAgo).toMillis())
                    .build())
        .toList();
  }

  private static List<String> idsOf(List<ApplicationRecord> records) {
    return records.stream().map(ApplicationRecord::application).toList();
  }
}
