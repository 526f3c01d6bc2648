package dev.crossfade.patch.interop.mapreduce;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;

/**
 * Hadoop 3 writes job history in Avro's binary form (MAPREDUCE-6613), which a 2.7 history server
 * refuses. This makes JSON the default again until the upgrade is committed.
 */
final class HistoryFormatPatch extends Patch {
  HistoryFormatPatch() {
    super(
        Declaration.interop("history-format").since(ReleaseLine.V2_10).upstream("MAPREDUCE-6613"),
        MapReduceJobs.atMasterInit(PreferJson.class)
            // On 2.10 the default is JSON, but a Hadoop 3 client's job.xml brings its own.
            .when("mapreduce.jobhistory.EventWriter", "Avro-Binary"));
  }

  static final class PreferJson {
    private static final String FORMAT = "mapreduce.jobhistory.jhist.format";

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Configuration conf) {
      if (MapReduceJobs.isDefault(conf, FORMAT) && Formats.areOld(conf)) {
        conf.set(FORMAT, "json");
      }
    }
  }
}
