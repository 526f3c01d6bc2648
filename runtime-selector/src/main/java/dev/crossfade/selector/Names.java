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
  public static final String OLD_LIBRARIES_OFF = PREFIX + "old-libraries-off";
  public static final String OLD_LIBRARIES_DIR = PREFIX + "old-libraries-dir";
  public static final String RECORD_INTERVAL = PREFIX + "record-interval";
  public static final String RECORD_RETENTION = PREFIX + "record-retention";
  public static final String GUARD_OFF = PREFIX + "guard-off";
  public static final String FORMATS = PREFIX + "formats";
  public static final String TRASH_LIMIT = PREFIX + "datanode.trash-limit";

  /** The property by which a MapReduce job asks for a runtime. */
  public static final String JOB_RUNTIME = PREFIX + "job.runtime";

  /**
   * The variable by which any application asks for a runtime, and every container learns its own.
   */
  public static final String RUNTIME_VARIABLE = "CROSSFADE_RUNTIME";

  /** The variable by which an application names the one from whose container it was submitted. */
  public static final String PARENT_VARIABLE = "CROSSFADE_PARENT";

  /**
   * The variable that holds what an ApplicationMaster adds to its diagnostics if it fails. It is
   * URL-encoded, so that no shell and no locale changes it.
   */
  public static final String NOTICE_VARIABLE = "CROSSFADE_NOTICE";

  /** The property and the variable by which a job asks for Hadoop 2's libraries, or declines. */
  public static final String JOB_OLD_LIBRARIES = PREFIX + "job.old-libraries";

  public static final String OLD_LIBRARIES_VARIABLE = "CROSSFADE_OLD_LIBRARIES";

  /** The property by which a job says that it is to be treated as one of a Hadoop 2 client. */
  public static final String JOB_CLIENT = PREFIX + "job.client";

  /** The same for any application. On Hadoop 3, each container of such a job has it. */
  public static final String CLIENT_VARIABLE = "CROSSFADE_CLIENT";

  /** The value of those two for a client of Hadoop 2.7, or of an unknown Hadoop 2. */
  public static final String HADOOP_2_CLIENT = "hadoop2";

  /** Their value for a client of Hadoop 2.8 to 2.10. */
  public static final String HADOOP_2_10_CLIENT = "hadoop2.10";

  /** The variable by which a container, or any JVM with the agent, does without some patches. */
  public static final String PATCHES_OFF_VARIABLE = "CROSSFADE_PATCHES_OFF";

  /** The argument with which a Hadoop 3 DataNode starts only if it has the agent. */
  public static final String AGENT_GUARD = "-withCrossfade";

  private Names() {}
}
