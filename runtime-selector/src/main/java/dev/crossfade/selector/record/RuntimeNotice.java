package dev.crossfade.selector.record;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The line in a failed application's diagnostics that tells its owner which runtime it had, why,
 * and how to get another.
 */
public final class RuntimeNotice {
  private static final Pattern START = Pattern.compile("Crossfade: application_\\w++ ran on ");

  /** A NodeManager keeps the last 10,000 characters, and fills up to 8,600 of them with stderr. */
  private static final int REASON_LENGTH = 200;

  /** The kinds of application whose owners ask for a runtime in different ways. */
  public enum Framework {
    MAPREDUCE("submit it with -D" + Names.JOB_RUNTIME + "=%s"),
    SPARK("submit it with --conf spark.yarn.appMasterEnv." + Names.RUNTIME_VARIABLE + "=%s"),
    TEZ("add " + Names.RUNTIME_VARIABLE + "=%s to tez.am.launch.env"),
    OTHER("set " + Names.RUNTIME_VARIABLE + "=%s in its ApplicationMaster's environment");

    private final String request;

    Framework(String request) {
      this.request = request;
    }

    /** Tells it by the links in an ApplicationMaster's working directory. */
    public static Framework shipping(Set<String> links) {
      if (links.contains("__spark_conf__")) {
        return SPARK;
      }
      if (links.contains("tez-conf.pb")) {
        return TEZ;
      }
      return links.contains("job.xml") ? MAPREDUCE : OTHER;
    }
  }

  private final String application;
  private final Decision decision;

  public RuntimeNotice(String application, Decision decision) {
    this.application = application;
    this.decision = decision;
  }

  /** For an application on one of these runtimes. */
  public String text(List<HadoopRuntime> runtimes, Framework framework) {
    Optional<HadoopVersion> own = decision.ownHadoop();
    if (own.isPresent()) {
      return ranOn()
          + String.format(
              " It brings its own Hadoop %s, and takes only the JDK and native libraries from the"
                  + " runtime. To run it on another Hadoop, change the Hadoop jars that it ships.",
              own.get());
    }
    return ranOn() + otherAmong(runtimes).map(other -> howToGet(other, framework)).orElse("");
  }

  /** For an application in a Docker or runC image. */
  public String textForImage() {
    return ranOn() + " Its image provides Hadoop and the JDK. To get others, change the image.";
  }

  private String ranOn() {
    String reason = decision.reason();
    return String.format(
        "Crossfade: %s ran on the runtime %s (Hadoop %s), because %s.",
        application,
        decision.runtime(),
        decision.version(),
        reason.length() > REASON_LENGTH ? reason.substring(0, REASON_LENGTH) + ".." : reason);
  }

  /** The newest of the other Hadoop line, or else the newest. */
  private Optional<HadoopRuntime> otherAmong(List<HadoopRuntime> oldestFirst) {
    return oldestFirst.stream()
        .filter(runtime -> !runtime.name().equals(decision.runtime()))
        .max(
            Comparator.comparing(
                    (HadoopRuntime runtime) ->
                        runtime.version().line() != decision.version().line())
                .thenComparing(oldestFirst::indexOf));
  }

  private String howToGet(HadoopRuntime other, Framework framework) {
    String goal = String.format(" To run it on %s (Hadoop %s), ", other.name(), other.version());
    if (decision.basis() == Basis.FORCE) {
      return goal + "ask the cluster's operators, as a force rule overrides what a job asks for.";
    }
    // A MapReduce job may have asked in either way, and the variable overrides the property.
    boolean mayHaveVariable = decision.basis() == Basis.REQUEST && framework == Framework.MAPREDUCE;
    return goal
        + String.format(framework.request, other.name())
        + (mayHaveVariable ? ", and without " + Names.RUNTIME_VARIABLE + " in its environment" : "")
        + ".";
  }

  /** The line without a notice, whose reason may quote anything. */
  static String removeFrom(String line) {
    Matcher start = START.matcher(line);
    return start.find() ? line.substring(0, start.start()) : line;
  }
}
