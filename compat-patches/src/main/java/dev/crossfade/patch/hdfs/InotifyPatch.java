package dev.crossfade.patch.hdfs;

import dev.crossfade.agent.Host;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.rpc.EnumFallback;

/**
 * Hadoop 3 reports a truncation as an event that a 2.7 client cannot parse, which stops that
 * client's stream for good. Now it reads the event as a close, which has the same fields: the path,
 * the new length and the time.
 */
public final class InotifyPatch extends Patch {
  private static final String EVENT = "hdfs.protocol.proto.InotifyProtos$EventProto";

  public InotifyPatch() {
    super(
        "inotify",
        EnumFallback.writing(EVENT).in(Host.NAME_NODE),
        EnumFallback.sizing(EVENT).in(Host.NAME_NODE));
  }
}
