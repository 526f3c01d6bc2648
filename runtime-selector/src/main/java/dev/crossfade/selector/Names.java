package dev.crossfade.selector;

/** The public names of Crossfade's settings and variables. */
public final class Names {
  public static final String PREFIX = "crossfade.";
  public static final String RUNTIMES = PREFIX + "runtimes";
  public static final String RUNTIME_PREFIX = PREFIX + "runtime.";
  public static final String DEFAULT_RUNTIME = PREFIX + "default-runtime";
  public static final String RULES = PREFIX + "rules";
  public static final String UNPINNED_RUNTIME = PREFIX + "unpinned-runtime";
  public static final String STATE_DIR = PREFIX + "state-dir";
  public static final String OBSERVE_ONLY = PREFIX + "observe-only";
  public static final String LAUNCH_TIMEOUT = PREFIX + "launch-timeout";
  public static final String PIN_GRACE_PERIOD = PREFIX + "pin-grace-period";
  public static final String AGENT_JAR = PREFIX + "agent-jar";
  public static final String PATCHES_OFF = PREFIX + "patches-off";
  public static final String ARCHIVES_OFF = PREFIX + "class-archives-off";
  public static final String FORMATS = PREFIX + "formats";
  public static final String TRASH_LIMIT = PREFIX + "datanode.trash-limit";

  /** The property by which a MapReduce job asks for a runtime. */
  public static final String JOB_RUNTIME = PREFIX + "job.runtime";

  /**
   * The variable by which any application asks for a runtime, and every container learns its own.
   */
  public static final String RUNTIME_VARIABLE = "CROSSFADE_RUNTIME";

  /** The variable by which a container, or any JVM with the agent, does without some patches. */
  public static final String PATCHES_OFF_VARIABLE = "CROSSFADE_PATCHES_OFF";

  /** The argument with which a Hadoop 3 DataNode starts only if it has the agent. */
  public static final String AGENT_GUARD = "-withCrossfade";

  private Names() {}
}
