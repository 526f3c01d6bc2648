package dev.crossfade.patch.interop.hdfs;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.EnumFallback;
import dev.crossfade.selector.runtime.ReleaseLine;

/**
 * Hadoop 3 reports a truncation as an event that a 2.7 client cannot parse, which stops that
 * client's stream for good. Now it reads the event as a close, which has the same fields: the path,
 * the new length and the time.
 */
final class InotifyPatch extends Patch {
  private static final String EVENT = "hdfs.protocol.proto.InotifyProtos$EventProto";

  InotifyPatch() {
    super(
        Declaration.interop("inotify").since(ReleaseLine.V3_3),
        EnumFallback.writing(EVENT).in(ProcessType.NAME_NODE),
        EnumFallback.sizing(EVENT).in(ProcessType.NAME_NODE));
  }
}
