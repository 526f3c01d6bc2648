package dev.crossfade.it.records;

import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.state.RecordStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** Reads all records, as the commands do. */
final class StoredRecords {
  private StoredRecords() {}

  static List<ApplicationRecord> in(StateDirectory state) throws IOException {
    RecordStore store = new RecordStore(state);
    List<ApplicationRecord> records = new ArrayList<>();
    for (Path file : store.files(LocalDate.MIN, LocalDate.MAX)) {
      store.read(file, records::add);
    }
    return records;
  }

  static List<String> idsIn(StateDirectory state) throws IOException {
    return in(state).stream().map(ApplicationRecord::application).toList();
  }
}
