package dev.crossfade.patch.interop.scheduler;

import static dev.crossfade.patch.interop.scheduler.SchedulerChanges.nameOf;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.YarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueueStore;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerContext;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 3's Capacity Scheduler refuses files that Hadoop 2 accepted, lowers some queues' limits,
 * and maps some applications elsewhere. Until the commit, it now reads the file as Hadoop 2 did, at
 * the start and at each refresh.
 */
final class CapacitySchedulerPatch extends Patch {
  private static final String CAPACITY = "scheduler.capacity.";
  private static final String SCHEDULER = CAPACITY + "CapacityScheduler";
  private static final String QUEUES = CAPACITY + "CapacitySchedulerQueueManager";
  private static final String SET_CHILDREN = "setChildQueues(Collection)";
  private static final String PARENT_FROM_3_4 = CAPACITY + "AbstractParentQueue";

  CapacitySchedulerPatch() {
    super(
        Declaration.interop("capacity-scheduler").since(ReleaseLine.V3_3).upstream("YARN-9879"),
        SchedulerChanges.of(SCHEDULER, "validateConf(Configuration)", Settings.class),
        SchedulerChanges.of(SCHEDULER, "updatePlacementRules()", Mappings.class),
        SchedulerChanges.ofPlacement(Placement.class),
        SchedulerChanges.of(QUEUES, "getQueue(String)", SharedName.class),
        SchedulerChanges.of(QUEUES, "isAmbiguous(String)", Ambiguity.class),
        SchedulerChanges.of(CAPACITY + "ParentQueue", SET_CHILDREN, Children.class)
            .unless(nameOf(PARENT_FROM_3_4)),
        SchedulerChanges.of(PARENT_FROM_3_4, SET_CHILDREN, Children.class)
            .when(nameOf(PARENT_FROM_3_4)));
  }

  /** This step follows each load, from whichever store, before any queue reads its settings. */
  static final class Settings {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Configuration conf) {
      if (Formats.areOld(conf)) {
        QueueSettings.rewrite(conf);
      }
    }
  }

  static final class Mappings {
    @Advice.OnMethodExit(onThrowable = IOException.class)
    static void exit(
        @Advice.This CapacityScheduler scheduler,
        @Advice.Thrown(readOnly = false) @Nullable Throwable refusal) {
      if (refusal != null && QueueMappings.areHadoop2s(scheduler)) {
        CommitWarnings.refused("the queue-mappings", refusal);
        refusal = null;
      }
    }
  }

  static final class Placement {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.FieldValue("scheduler") YarnScheduler scheduler) {
      return scheduler instanceof CapacityScheduler
          && QueueMappings.areHadoop2s((CapacityScheduler) scheduler);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Enter boolean skipped,
        @Advice.FieldValue("scheduler") YarnScheduler scheduler,
        @Advice.Argument(1) ApplicationSubmissionContext application,
        @Advice.Argument(2) String user,
        @Advice.Argument(3) boolean isRecovery)
        throws YarnException {
      if (skipped && !isRecovery) {
        QueueMappings.apply(((CapacityScheduler) scheduler).getConfiguration(), application, user);
      }
    }
  }

  /** In Hadoop 2 a leaf could share its name with a parent queue, and be found by that name. */
  static final class SharedName {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("csContext") CapacitySchedulerContext scheduler,
        @Advice.FieldValue("queues") CSQueueStore queues,
        @Advice.Argument(0) @Nullable String name,
        @Advice.Return(readOnly = false) @Nullable CSQueue queue) {
      if (queue == null && name != null && !name.startsWith("root.")) {
        queue = onlyLeaf(scheduler, queues, name);
      }
    }

    static @Nullable CSQueue onlyLeaf(
        CapacitySchedulerContext scheduler, CSQueueStore queues, String name) {
      List<CSQueue> leaves = new ArrayList<>();
      if (Formats.areOld(scheduler.getConfiguration())) {
        for (CSQueue queue : queues.getQueues()) {
          if (QueueMappings.isLeafNamed(name, queue)) {
            leaves.add(queue);
          }
        }
      }
      return leaves.size() == 1 ? leaves.get(0) : null;
    }
  }

  static final class Ambiguity {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("csContext") CapacitySchedulerContext scheduler,
        @Advice.FieldValue("queues") CSQueueStore queues,
        @Advice.Argument(0) String name,
        @Advice.Return(readOnly = false) boolean isAmbiguous) {
      isAmbiguous = isAmbiguous && SharedName.onlyLeaf(scheduler, queues, name) == null;
    }
  }

  /**
   * Hadoop 2.7 added up capacities only for the labels that the cluster had, and no Hadoop 2 gave
   * the root all of each label unasked. The queue is new, so no other thread sees it yet.
   */
  static final class Children {
    /** Hadoop's own tolerance. */
    private static final float PRECISION = 0.0005f;

    @Advice.OnMethodExit(onThrowable = Exception.class)
    static void exit(
        @Advice.This CSQueue parent,
        @Advice.FieldValue("labelManager") RMNodeLabelsManager labels,
        @Advice.FieldValue("childQueues") List<CSQueue> accepted,
        @Advice.Argument(0) Collection<CSQueue> children,
        @Advice.Thrown(readOnly = false) @Nullable Throwable refusal) {
      if (refusal != null
          && String.valueOf(refusal.getMessage()).matches("Illegal capacity .* for label=[^.].*")
          && Formats.areOld(labels.getConfig())
          && addUp(parent, children, labels)) {
        CommitWarnings.refused("the capacities below " + parent.getQueuePath(), refusal);
        accepted.clear();
        accepted.addAll(children);
        refusal = null;
      }
    }

    static boolean addUp(CSQueue parent, Collection<CSQueue> children, RMNodeLabelsManager labels) {
      for (String label : labels.getClusterNodeLabelNames()) {
        boolean isUnused = parent.getParent() == null && sum(children, label) == 0;
        if (!isUnused && !addUp(parent, children, label)) {
          return false;
        }
      }
      return addUp(parent, children, "");
    }

    static boolean addUp(CSQueue parent, Collection<CSQueue> children, String label) {
      float sum = sum(children, label);
      return parent.getQueueCapacities().getCapacity(label) > 0
          ? Math.abs(1 - sum) <= PRECISION
          : sum == 0;
    }

    static float sum(Collection<CSQueue> children, String label) {
      float sum = 0;
      for (CSQueue child : children) {
        sum += child.getQueueCapacities().getCapacity(label);
      }
      return sum;
    }
  }
}
