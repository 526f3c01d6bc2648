package dev.crossfade.patch.interop.scheduler;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.ProcessType;

/** Changes to the ResourceManager of Hadoop 3. */
final class SchedulerChanges {
  private static final String PACKAGE = "yarn.server.resourcemanager.";

  /** Hadoop 3.3 has rewritten the placement of applications. */
  private static final String HADOOP_3 = PACKAGE + "placement.FSPlacementRule";

  private SchedulerChanges() {}

  static String nameOf(String type) {
    return PACKAGE + type;
  }

  static Change of(String type, String method, Class<?> advice) {
    return onHadoop3(new Change(nameOf(type), method, advice));
  }

  /** Advice for the step that chooses the queue of a new or a recovered application. */
  static Change ofPlacement(Class<?> advice) {
    return of(
        "RMAppManager",
        "placeApplication(PlacementManager,ApplicationSubmissionContext,String,boolean)",
        advice);
  }

  static Change onHadoop3(Change change) {
    return change.in(ProcessType.RESOURCE_MANAGER).when(HADOOP_3);
  }
}
