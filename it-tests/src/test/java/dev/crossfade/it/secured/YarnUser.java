package dev.crossfade.it.secured;

import java.io.IOException;
import java.util.List;

/** Runs MapReduce jobs as Kerberos principals. A job goes by a tag. */
public interface YarnUser {
  /** Makes the directories that jobs and the plugin need, as the superuser. */
  void prepareDirectories() throws IOException;

  /** Submits a {@link dev.crossfade.it.programs.ReportingJob}, and returns its application's id. */
  String submit(String user, List<String> options) throws IOException;

  /** Nothing while the job runs, then its output. Throws if it has failed. */
  String outputOf(String application) throws IOException;

  List<String> pinnedApplications() throws IOException;
}
