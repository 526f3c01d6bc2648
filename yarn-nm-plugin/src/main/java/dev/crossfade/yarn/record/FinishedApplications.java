package dev.crossfade.yarn.record;

import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.state.ResourceManagerClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationResourceUsageReport;

/** Asks the ResourceManager what has finished. It reports an application at least once. */
final class FinishedApplications {
  /** An application gets its finish time before that is stored, and shows it only afterwards. */
  private static final Duration OVERLAP = Duration.ofSeconds(30);

  /** Now and then a poll asks for all, in case a ResourceManager's clock has jumped. */
  private static final int POLLS_PER_FULL_POLL = 60;

  private long polls;
  private long lastFinish = System.currentTimeMillis();

  /** These show as finished, but get their diagnostics only when the ApplicationMaster exits. */
  private Map<ApplicationId, ApplicationReport> finishing = new HashMap<>();

  /** In the order in which they finished. */
  List<ApplicationRecord> poll(ResourceManagerClient resourceManager) throws IOException {
    boolean full = polls++ % POLLS_PER_FULL_POLL == 0;
    Map<ApplicationId, ApplicationReport> reports = new HashMap<>();
    resourceManager
        .finishedSince(full ? 0 : Math.max(0, lastFinish - OVERLAP.toMillis()))
        .forEach(report -> reports.put(report.getApplicationId(), report));
    Optional<Long> newest =
        reports.values().stream().map(ApplicationReport::getFinishTime).max(Long::compare);

    List<ApplicationRecord> records = new ArrayList<>();
    for (ApplicationReport before : finishing.values()) {
      ApplicationId application = before.getApplicationId();
      if (!reports.containsKey(application)) {
        Optional<ApplicationReport> now = resourceManager.report(application);
        if (!now.isPresent()) {
          records.add(ApplicationRecord.of(before));
        }
        now.filter(ResourceManagerClient::isOver).ifPresent(over -> reports.put(application, over));
      }
    }
    finishing = new HashMap<>();
    for (ApplicationReport report : reports.values()) {
      if (isStillScheduled(report)) {
        finishing.put(report.getApplicationId(), report);
      } else {
        records.add(ApplicationRecord.of(report));
      }
    }
    lastFinish = Math.min(newest.orElse(full ? 0 : lastFinish), System.currentTimeMillis());
    records.sort(Comparator.comparingLong(ApplicationRecord::finished));
    return records;
  }

  /** The count is -1 once the scheduler has dropped the application, which is the last step. */
  private static boolean isStillScheduled(ApplicationReport report) {
    ApplicationResourceUsageReport usage = report.getApplicationResourceUsageReport();
    return usage != null && usage.getNumUsedContainers() >= 0;
  }
}
