package dev.crossfade.patch.interop.yarn;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner.Typing;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Hadoop 3's web server runs on Jetty 9.4, a package that Hadoop 2 left to jobs. An
 * ApplicationMaster that ships an older Jetty or servlet API, as Tez 0.9's does, now dies as it
 * starts its web pages. The job's jars keep their precedence, so it goes on without those pages,
 * and its log says why.
 */
final class JobWebServerPatch extends Patch {
  private static final String WEB_APP = "yarn.webapp.WebApp";

  JobWebServerPatch() {
    super(
        Declaration.interop("job-web-server").since(ReleaseLine.V3_3),
        onHadoop3("yarn.webapp.WebApps$Builder", "start(WebApp)", RunWithoutPages.class),
        onHadoop3(WEB_APP, "getListenerAddress()", SkipIfNeverBuilt.class),
        onHadoop3(WEB_APP, "port()", SkipIfNeverBuilt.class),
        onHadoop3(WEB_APP, "stop()", SkipIfNeverBuilt.class));
  }

  private static Change onHadoop3(String type, String method, Class<?> advice) {
    return new Change(type, method, advice)
        .in(ProcessType.CONTAINER)
        .when("yarn.webapp.WebApps$Builder", "org/eclipse/jetty/")
        .when("org.eclipse.jetty.server.Handler");
  }

  static final class RunWithoutPages {
    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.Argument(0) @Nullable Object pages,
        @Advice.Return(readOnly = false, typing = Typing.DYNAMIC) @Nullable Object started,
        @Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
      if (pages != null && isClashInContainer(thrown)) {
        LoggerFactory.getLogger("org.apache.hadoop.yarn.webapp.WebApps")
            .error(
                "Crossfade: this application runs without its web pages, as Hadoop 3's web server"
                    + " does not link with the job's jars. To get them back, ship no Jetty, Jersey"
                    + " or servlet API, and for Hadoop 3.4 no old Guava",
                thrown);
        started = pages;
        thrown = null;
      }
    }

    static boolean isClashInContainer(@Nullable Throwable thrown) {
      for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
        if (cause instanceof LinkageError) {
          return System.getenv("CONTAINER_ID") != null;
        }
      }
      return false;
    }
  }

  /** The answers are then no address and port 0. */
  static final class SkipIfNeverBuilt {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.FieldValue("guiceFilter") @Nullable Object lastPart) {
      return lastPart == null;
    }
  }
}
