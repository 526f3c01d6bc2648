package dev.crossfade.selector.state;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The nodes that record one YARN cluster's applications, as {@code
 * records/v1/_recorders/CLUSTER/NODE}. Each keeps the modification time of its own fresh.
 */
public final class RecorderStore {
  private final StateDirectory state;
  private final RecordStore records;
  private final Path own;

  public RecorderStore(StateDirectory state, String cluster, String node) {
    this.state = state;
    this.records = new RecordStore(state);
    this.own = new Path(records.table(), "_recorders/" + cluster + "/" + node);
  }

  /** Those that have renewed within this time, in an order that all nodes share. */
  public List<String> live(Duration timeout) throws IOException {
    List<String> live = new ArrayList<>();
    for (FileStatus node : state.list(own.getParent())) {
      if (!StateDirectory.isOlder(node.getModificationTime(), timeout)) {
        live.add(node.getPath().getName());
      }
    }
    Collections.sort(live);
    return live;
  }

  public void renew() throws IOException {
    try {
      state.files().setTimes(own, System.currentTimeMillis(), -1);
    } catch (FileNotFoundException firstTime) {
      for (FileStatus node : state.list(own.getParent())) {
        if (StateDirectory.isOlder(node.getModificationTime(), Duration.ofHours(1))) {
          state.files().delete(node.getPath(), false);
        }
      }
      records.prepare();
      state.mkdir(own.getParent().getParent());
      state.mkdir(own.getParent());
      state.mkdir(own);
    }
  }

  public void leave() throws IOException {
    state.files().delete(own, false);
  }
}
