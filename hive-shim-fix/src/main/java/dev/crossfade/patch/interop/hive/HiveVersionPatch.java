package dev.crossfade.patch.interop.hive;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.selector.runtime.ReleaseLine;

/**
 * Hive picks its shims by Hadoop's major version, and dies with {@code Unrecognized Hadoop major
 * version number} at 3 (HIVE-16081). It now picks Hadoop 2's, as later Hives do. Hadoop still
 * reports its true version, and a Hadoop 4 is still refused.
 */
final class HiveVersionPatch extends Patch {
  HiveVersionPatch() {
    super(
        Declaration.interop("hive-version").since(ReleaseLine.V3_3).upstream("HIVE-16081"),
        OldHive.only(
            OldHive.call(OldHive.SHIM_LOADER, "java/lang/Integer.parseInt(", MajorVersion.class)));
  }

  static final class MajorVersion {
    static int parseInt(String major) {
      int number = Integer.parseInt(major);
      return number == 3 ? 2 : number;
    }
  }
}
