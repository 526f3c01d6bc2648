package dev.crossfade.patch.interop.linkage;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Commons Logging 1.3 sends its logs to any Log4j 2 that it finds, through methods that old
 * releases lack, such as the one that Hive 2 ships. Now it passes over such a release, and uses
 * SLF4J.
 */
final class Log4jApiPatch extends Patch {
  private static final String LOG_FACTORY = "org.apache.commons.logging.LogFactory";

  Log4jApiPatch() {
    super(
        Declaration.interop("log4j-api").since(ReleaseLine.V3_5),
        new Change(LOG_FACTORY, "isClassAvailable(String,ClassLoader)", SkipOldLog4j.class)
            .in(ProcessType.CONTAINER)
            .when(OldJobs.HADOOP_3)
            .when(LOG_FACTORY, "isClassAvailable"));
  }

  /** It decides as the job runs, since one woven jar serves jobs with any Log4j. */
  static final class SkipOldLog4j {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) String className,
        @Advice.Argument(1) @Nullable ClassLoader loader,
        @Advice.Return(readOnly = false) boolean available) {
      if (available && className.equals("org.apache.logging.log4j.Logger")) {
        try {
          Class.forName("org.apache.logging.log4j.spi.LoggerContextFactory", false, loader)
              .getMethod("isClassLoaderDependent");
        } catch (ReflectiveOperationException tooOld) {
          available = false;
        }
      }
    }
  }
}
