package dev.crossfade.patch.interop.mapreduce;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.Formats;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Since 2.9, a client ships {@code -libjars} as one directory with the link name {@code libjars/*}
 * (MAPREDUCE-6719). Now a 2.7 NodeManager links the directory's files, as later ones do. And the
 * ApplicationMaster lists the files for its tasks, which a 2.7 one needs for itself, and a later
 * one for nodes without this patch.
 */
final class LibJarsPatch extends Patch {
  private static final String KNOWS_WILDCARDS = "mapreduce.v2.util.LocalResourceBuilder";

  LibJarsPatch() {
    super(
        Declaration.interop("libjars").upstream("MAPREDUCE-6719"),
        new Change(
                "yarn.server.nodemanager.containermanager.launcher.ContainerLaunch$ShellScriptBuilder",
                "symlink(Path,Path)",
                LinkEachFile.class)
            .in(ProcessType.NODE_MANAGER)
            .unless("yarn.server.nodemanager.ContainerExecutor", "readDirAsUser"),
        MapReduceJobs.atMasterInit(ListAlways.class).unless(KNOWS_WILDCARDS),
        MapReduceJobs.atMasterInit(ListForOldNodes.class).when(KNOWS_WILDCARDS));
  }

  /** The script does the listing, as only the job's user may read the directory. */
  static final class LinkEachFile {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.Argument(0) Path directory,
        @Advice.Argument(1) Path link,
        @Advice.FieldValue("sb") StringBuilder script) {
      if (!link.getName().equals("*")) {
        return false;
      }
      script
          .append("find '")
          .append(directory.toUri().getPath().replace("'", "'\\''"))
          .append("' -mindepth 1 -maxdepth 1 -exec sh -c 'ln -sf \"$@\" .' sh {} + || exit\n");
      return true;
    }
  }

  static final class ListAlways {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Configuration conf) throws IOException {
      CacheWildcards.expand(conf);
    }
  }

  static final class ListForOldNodes {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Configuration conf) throws IOException {
      if (Formats.areOld(conf)) {
        CacheWildcards.expand(conf);
      }
    }
  }
}
