package dev.crossfade.selector.journal;

import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.state.PinStore;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** Which applications have a record. Their ids are consecutive, so each takes about one bit. */
final class RecordedApplications {
  /** An application that finished this long before the newest is no longer recorded. */
  static final Duration MEMORY = Duration.ofDays(7);

  private static final int IDS_PER_PAGE = 1 << 12;

  /** By their first id. */
  private final Map<ApplicationId, Page> pages = new TreeMap<>();

  private long lastFinish;

  boolean lacks(ApplicationRecord record) {
    ApplicationId id = idOf(record);
    Page page = pages.get(firstOnPage(id));
    return !isForgotten(record.finished())
        && (page == null || !page.ids.get(id.getId() % IDS_PER_PAGE));
  }

  void add(ApplicationRecord record) {
    ApplicationId id = idOf(record);
    Page page = pages.computeIfAbsent(firstOnPage(id), first -> new Page(new BitSet(), 0));
    page.ids.set(id.getId() % IDS_PER_PAGE);
    page.lastFinish = Math.max(page.lastFinish, record.finished());
    // One ResourceManager whose clock is far ahead must not make all later applications look old.
    lastFinish = Math.max(lastFinish, Math.min(record.finished(), System.currentTimeMillis()));
  }

  void forgetOld() {
    pages.values().removeIf(page -> isForgotten(page.lastFinish));
  }

  private boolean isForgotten(long finished) {
    return finished < lastFinish - MEMORY.toMillis();
  }

  private static ApplicationId idOf(ApplicationRecord record) {
    return PinStore.parseApplicationId(record.application())
        .orElseThrow(() -> new IllegalArgumentException(record.application() + " is not an id"));
  }

  private static ApplicationId firstOnPage(ApplicationId id) {
    return ApplicationId.newInstance(
        id.getClusterTimestamp(), id.getId() - id.getId() % IDS_PER_PAGE);
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeLong(lastFinish);
    out.writeInt(pages.size());
    for (Map.Entry<ApplicationId, Page> page : pages.entrySet()) {
      out.writeLong(page.getKey().getClusterTimestamp());
      out.writeInt(page.getKey().getId());
      out.writeLong(page.getValue().lastFinish);
      byte[] bits = page.getValue().ids.toByteArray();
      out.writeShort(bits.length);
      out.write(bits);
    }
  }

  static RecordedApplications readFrom(DataInput in) throws IOException {
    RecordedApplications recorded = new RecordedApplications();
    recorded.lastFinish = in.readLong();
    for (int left = in.readInt(); left > 0; left--) {
      ApplicationId first = ApplicationId.newInstance(in.readLong(), in.readInt());
      long lastFinish = in.readLong();
      byte[] bits = new byte[in.readUnsignedShort()];
      in.readFully(bits);
      recorded.pages.put(first, new Page(BitSet.valueOf(bits), lastFinish));
    }
    return recorded;
  }

  private static final class Page {
    final BitSet ids;
    long lastFinish;

    Page(BitSet ids, long lastFinish) {
      this.ids = ids;
      this.lastFinish = lastFinish;
    }
  }
}
