package dev.crossfade.compare;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.api.HSClientProtocol;
import org.apache.hadoop.mapreduce.v2.api.protocolrecords.GetCountersRequest;
import org.apache.hadoop.mapreduce.v2.api.records.CounterGroup;
import org.apache.hadoop.mapreduce.v2.jobhistory.JHAdminConfig;
import org.apache.hadoop.mapreduce.v2.util.MRBuilderUtils;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.util.Records;

/** Reads, from the history server, the counters that depend only on a job's data. */
final class JobCounters {
  private static final String TASK_GROUP = "org.apache.hadoop.mapreduce.TaskCounter";

  /** Spills, combiners, bytes and times vary from run to run. */
  private static final List<String> DETERMINISTIC =
      Arrays.asList(
          "MAP_INPUT_RECORDS",
          "MAP_OUTPUT_RECORDS",
          "REDUCE_INPUT_GROUPS",
          "REDUCE_OUTPUT_RECORDS");

  private JobCounters() {}

  /** The sums over a run's MapReduce jobs, by {@code GROUP:NAME}. */
  static Map<String, Long> of(Run run, Configuration conf) throws IOException {
    InetSocketAddress address =
        conf.getSocketAddr(
            JHAdminConfig.MR_HISTORY_ADDRESS,
            JHAdminConfig.DEFAULT_MR_HISTORY_ADDRESS,
            JHAdminConfig.DEFAULT_MR_HISTORY_PORT);
    if (address.isUnresolved() || address.getAddress().isAnyLocalAddress()) {
      throw new IOException(JHAdminConfig.MR_HISTORY_ADDRESS + " names no history server");
    }
    YarnRPC rpc = YarnRPC.create(conf);
    HSClientProtocol history =
        (HSClientProtocol) rpc.getProxy(HSClientProtocol.class, address, conf);
    Map<String, Long> sums = new TreeMap<>();
    try {
      for (Run.Application application : run.applications) {
        if (application.isMapReduce()) {
          ApplicationId id = ApplicationId.fromString(application.id);
          GetCountersRequest request = Records.newRecord(GetCountersRequest.class);
          request.setJobId(MRBuilderUtils.newJobId(id, id.getId()));
          history
              .getCounters(request)
              .getCounters()
              .getAllCounterGroups()
              .values()
              .forEach(group -> add(group, sums));
        }
      }
    } finally {
      rpc.stopProxy(history, conf);
    }
    return sums;
  }

  private static void add(CounterGroup group, Map<String, Long> sums) {
    boolean jobsOwn =
        !group.getName().startsWith("org.apache.hadoop.mapreduce.")
            && !group.getName().equals("Shuffle Errors");
    group
        .getAllCounters()
        .forEach(
            (name, counter) -> {
              if (jobsOwn || (group.getName().equals(TASK_GROUP) && DETERMINISTIC.contains(name))) {
                sums.merge(
                    (jobsOwn ? group.getName() : "TaskCounter") + ":" + name,
                    counter.getValue(),
                    Long::sum);
              }
            });
  }
}
