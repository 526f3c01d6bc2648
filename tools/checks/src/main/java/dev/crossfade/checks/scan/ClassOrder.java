package dev.crossfade.checks.scan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.regex.Pattern;

/** Whose class a job gets when both it and Hadoop have one of that name. */
public enum ClassOrder {
  HADOOP_FIRST,

  /** Hadoop's own code gets the job's classes too. */
  JOB_FIRST,

  /** The job has a class loader of its own, which shares only Hadoop itself and the log. */
  JOB_CLASSLOADER;

  public static final String JOB_FIRST_KEY = "mapreduce.job.user.classpath.first";
  public static final String JOB_CLASSLOADER_KEY = "mapreduce.job.classloader";

  private static final Pattern SHARED =
      Pattern.compile("org/apache/(hadoop|log4j|commons/logging)/");

  boolean prefersJob(String file) {
    return this == JOB_FIRST || (this == JOB_CLASSLOADER && !SHARED.matcher(file).lookingAt());
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
