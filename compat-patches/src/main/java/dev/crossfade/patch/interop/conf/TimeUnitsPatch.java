package dev.crossfade.patch.interop.conf;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 3 takes {@code 30s} or {@code 64M} for keys that Hadoop 2 reads as plain numbers
 * (HDFS-9847), so a shared site file or a new client's job fails there. This converts such a value,
 * and acts only once parsing has failed.
 */
final class TimeUnitsPatch extends Patch {
  private static final String CONFIGURATION = "conf.Configuration";
  private static final String HADOOP_3 = "conf.StorageUnit";

  TimeUnitsPatch() {
    super(
        Declaration.interop("time-units")
            .on(ReleaseLine.V2_7, ReleaseLine.V2_10)
            .upstream("HDFS-9847"),
        new Change(CONFIGURATION, "getInt(String,int)", AsInt.class).unless(HADOOP_3),
        new Change(CONFIGURATION, "getLong(String,long)", AsLong.class).unless(HADOOP_3));
  }

  static final class AsInt {
    @Advice.OnMethodExit(onThrowable = NumberFormatException.class)
    static void exit(
        @Advice.This Configuration conf,
        @Advice.Argument(0) String key,
        @Advice.Return(readOnly = false) int value,
        @Advice.Thrown(readOnly = false) @Nullable Throwable failure) {
      if (failure != null && SettingUnits.has(key)) {
        value = (int) SettingUnits.read(conf, key, Integer.MAX_VALUE);
        failure = null;
      }
    }
  }

  static final class AsLong {
    @Advice.OnMethodExit(onThrowable = NumberFormatException.class)
    static void exit(
        @Advice.This Configuration conf,
        @Advice.Argument(0) String key,
        @Advice.Return(readOnly = false) long value,
        @Advice.Thrown(readOnly = false) @Nullable Throwable failure) {
      if (failure != null && SettingUnits.has(key)) {
        value = SettingUnits.read(conf, key, Long.MAX_VALUE);
        failure = null;
      }
    }
  }
}
