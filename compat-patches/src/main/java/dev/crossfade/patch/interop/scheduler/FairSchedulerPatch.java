package dev.crossfade.patch.interop.scheduler;

import static dev.crossfade.patch.interop.scheduler.SchedulerChanges.nameOf;
import static dev.crossfade.patch.interop.scheduler.SchedulerChanges.onHadoop3;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.Reroute;
import dev.crossfade.agent.Restored;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.Permission;
import org.apache.hadoop.yarn.security.PrivilegedEntity;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.server.resourcemanager.placement.ApplicationPlacementContext;
import org.apache.hadoop.yarn.server.resourcemanager.placement.FSPlacementRule;
import org.apache.hadoop.yarn.server.resourcemanager.placement.PlacementManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.YarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.AllocationConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.AllocationFileLoaderService;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueueType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.QueueManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies.FairSharePolicy;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/**
 * Hadoop 3's Fair Scheduler refuses allocation files that Hadoop 2 accepted, leaves out queues
 * whose policies it dislikes, and places some applications elsewhere. Until the commit, it now
 * reads the file as Hadoop 2 did, at the start and at each reload.
 */
final class FairSchedulerPatch extends Patch {
  private static final String FAIR = "scheduler.fair.";
  private static final String LOADER = FAIR + "AllocationFileLoaderService";
  private static final String QUEUES = FAIR + "QueueManager";
  private static final String FAIR_POLICY = FAIR + "policies.FairSharePolicy";

  FairSchedulerPatch() {
    super(
        Declaration.interop("fair-scheduler")
            .since(ReleaseLine.V3_3)
            .upstream("YARN-4212", "YARN-8967"),
        SchedulerChanges.of(LOADER, "reloadAllocations()", Reload.class),
        onHadoop3(
            Reroute.of(
                nameOf(LOADER),
                "javax/xml/parsers/DocumentBuilder.parse(Ljava/io/InputStream;)",
                FairSchedulerFile.class)),
        SchedulerChanges.of(
                FAIR + "QueuePlacementPolicy", "fromXml(Element,FairScheduler)", Policy.class)
            .assuming(nameOf("placement.PlacementManager"), "writeLock"),
        SchedulerChanges.of("placement.FSPlacementRule", "configuredQueue(String)", Declared.class)
            .assuming(nameOf("placement.FSPlacementRule"), "queueManager")
            .assuming(nameOf(QUEUES), "scheduler"),
        SchedulerChanges.of(
            "placement.UserPlacementRule",
            "getPlacementForApp(ApplicationSubmissionContext,String)",
            BelowLeaf.class),
        onHadoop3(
            Reroute.of(
                nameOf("placement.SecondaryGroupExistingPlacementRule"),
                "org/apache/hadoop/security/Groups.getGroupsSet(",
                SecondaryGroups.class)),
        SchedulerChanges.ofPlacement(Request.class)
            .assuming(nameOf(FAIR + "AllocationConfiguration"), "reservableQueues"),
        SchedulerChanges.of(QUEUES, "setQueuesToDynamic(Set)", DeletedQueues.class),
        SchedulerChanges.of(QUEUES, "initialize()", DefaultQueue.class),
        SchedulerChanges.of(
                QUEUES, "updateAllocationConfiguration(AllocationConfiguration)", OldParents.class)
            .assuming(nameOf(FAIR + "AllocationConfiguration"), "schedulingPolicies"),
        SchedulerChanges.of(
            QUEUES, "createNewQueues(FSQueueType,FSParentQueue,List)", NewParents.class),
        onHadoop3(Change.restoring(nameOf(FAIR_POLICY), DrfUnderFair.class))
            .assuming(nameOf(FAIR + "FSContext"), "scheduler"),
        SchedulerChanges.of(
            FAIR_POLICY, "isChildPolicyAllowed(SchedulingPolicy)", DrfUnderFair.class));
  }

  static final class Reload {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This AllocationFileLoaderService loader,
        @Advice.FieldValue("allocFile") @Nullable Path file) {
      FairSchedulerFile.location =
          file != null && Formats.areOld(loader.getConfig()) ? file.toUri().toString() : null;
    }
  }

  /** Hadoop 3 reads the policy first. No application is placed until ours has replaced it. */
  static final class Policy {
    @Advice.OnMethodEnter
    static Lock enter(@Advice.Argument(1) FairScheduler scheduler) throws IOException {
      PlacementManager placement = scheduler.getRMContext().getQueuePlacementManager();
      Lock lock = (Lock) PrivateMembers.read(PlacementManager.class, placement, "writeLock");
      lock.lock();
      return lock;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter Lock lock,
        @Advice.Argument(0) Element policy,
        @Advice.Argument(1) FairScheduler scheduler,
        @Advice.Thrown(readOnly = false) @Nullable Throwable refusal)
        throws IOException {
      try {
        if (Formats.areOld(scheduler.getConfig()) && PlacementRules.wereValid(policy)) {
          PlacementRules.install(policy, scheduler, refusal);
          refusal = null;
        }
      } finally {
        lock.unlock();
      }
    }
  }

  /** For {@code create="false"}, Hadoop 2 asked the file, and Hadoop 3 asks the live queues. */
  static final class Declared {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This FSPlacementRule rule,
        @Advice.Argument(0) String queue,
        @Advice.Return(readOnly = false) boolean isDeclared)
        throws IOException {
      FairScheduler scheduler = schedulerOf(rule);
      if (Formats.areOld(scheduler.getConfig())) {
        isDeclared =
            is(FSQueueType.LEAF, queue, scheduler) || is(FSQueueType.PARENT, queue, scheduler);
      }
    }

    static FairScheduler schedulerOf(FSPlacementRule rule) throws IOException {
      Object queues = PrivateMembers.read(FSPlacementRule.class, rule, "queueManager");
      return (FairScheduler) PrivateMembers.read(QueueManager.class, queues, "scheduler");
    }

    static boolean is(FSQueueType type, String queue, FairScheduler scheduler) {
      Set<String> names = scheduler.getAllocationConfiguration().getConfiguredQueues().get(type);
      return names != null && names.contains(queue);
    }
  }

  /** Nor did it nest a user's queue in a declared leaf, even while that was still a busy parent. */
  static final class BelowLeaf {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This FSPlacementRule rule,
        @Advice.Return(readOnly = false) @Nullable ApplicationPlacementContext placed)
        throws IOException {
      if (placed != null && rule.getParentRule() != null) {
        FairScheduler scheduler = Declared.schedulerOf(rule);
        String parent = placed.getQueue().replaceFirst("\\.[^.]*$", "");
        if (Formats.areOld(scheduler.getConfig())
            && Declared.is(FSQueueType.LEAF, parent, scheduler)) {
          placed = null;
        }
      }
    }
  }

  /** From 3.4 the rule for secondary groups also matches the primary one. That is never meant. */
  static final class SecondaryGroups {
    static Set<String> getGroupsSet(Groups mapping, String user) throws IOException {
      List<String> groups = mapping.getGroups(user);
      return new LinkedHashSet<>(groups.subList(Math.min(1, groups.size()), groups.size()));
    }
  }

  /**
   * Before it applied any rule, Hadoop 2 turned a request for a reservable queue into one for that
   * queue's default. And it took {@code root} for the name of a queue below the root.
   */
  static final class Request {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.FieldValue("scheduler") YarnScheduler scheduler,
        @Advice.Argument(1) ApplicationSubmissionContext application)
        throws IOException {
      String queue = application.getQueue();
      if (queue != null && scheduler instanceof FairScheduler && Formats.areOld(conf)) {
        String path = queue.startsWith("root.") ? queue : "root." + queue;
        if (application.getReservationID() == null
            && isReservable(path, (FairScheduler) scheduler)) {
          application.setQueue(path + path.substring(path.lastIndexOf('.')) + "-default");
        } else if (queue.equals("root")) {
          application.setQueue(path);
        }
      }
    }

    /** The method for this has another parameter in 3.5. */
    static boolean isReservable(String path, FairScheduler scheduler) throws IOException {
      AllocationConfiguration file = scheduler.getAllocationConfiguration();
      return ((Set<?>) PrivateMembers.fieldOf(file, "reservableQueues")).contains(path);
    }
  }

  /**
   * A queue that a reload has deleted from the file keeps its ACLs in Hadoop 3, and fails the
   * reload if it no longer exists.
   */
  static final class DeletedQueues {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This QueueManager queues,
        @Advice.FieldValue("scheduler") FairScheduler scheduler,
        @Advice.Argument(value = 0, readOnly = false) Set<String> deleted)
        throws IOException {
      if (Formats.areOld(scheduler.getConfig())) {
        deleted = forget(deleted, queues, scheduler.getConfig());
      }
    }

    /** Returns those that still exist. */
    static Set<String> forget(Set<String> deleted, QueueManager queues, Configuration conf)
        throws IOException {
      Set<String> existing = new HashSet<>();
      List<Permission> none = new ArrayList<>();
      for (String queue : deleted) {
        if (!queue.equals(QueueManager.ROOT_QUEUE)) {
          PrivilegedEntity entity = new PrivilegedEntity(PrivilegedEntity.EntityType.QUEUE, queue);
          none.add(new Permission(entity, new HashMap<>()));
          if (queues.exists(queue)) {
            existing.add(queue);
          }
        }
      }
      YarnAuthorizationProvider.getInstance(conf)
          .setPermission(none, UserGroupInformation.getCurrentUser());
      return existing;
    }
  }

  /** From 3.4, {@code root.default} and its metrics exist only while it has applications. */
  static final class DefaultQueue {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This QueueManager queues, @Advice.FieldValue("scheduler") FairScheduler scheduler) {
      if (Formats.areOld(scheduler.getConfig())) {
        queues.getLeafQueue(YarnConfiguration.DEFAULT_QUEUE_NAME, true).setDynamic(false);
      }
    }
  }

  static final class OldParents {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This QueueManager queues,
        @Advice.FieldValue("scheduler") FairScheduler scheduler,
        @Advice.Argument(0) AllocationConfiguration file)
        throws IOException {
      if (Formats.areOld(scheduler.getConfig())) {
        FifoParents.keepPolicies(queues, file);
      }
    }

    /** Hadoop 3 sets no policy if a parent is about to become a {@code fifo} leaf. */
    @Advice.OnMethodExit
    static void exit(
        @Advice.This QueueManager queues,
        @Advice.FieldValue("scheduler") FairScheduler scheduler,
        @Advice.Argument(0) AllocationConfiguration file) {
      if (Formats.areOld(scheduler.getConfig())) {
        queues.getRootQueue().verifyAndSetPolicyFromConf(file);
      }
    }
  }

  static final class NewParents {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("scheduler") FairScheduler scheduler,
        @Advice.Argument(0) FSQueueType typeOfLast,
        @Advice.Argument(2) List<String> path)
        throws IOException {
      if (Formats.areOld(scheduler.getConfig())) {
        int parents = path.size() - (typeOfLast == FSQueueType.LEAF ? 1 : 0);
        FifoParents.choosePolicies(
            path.subList(0, parents), scheduler.getAllocationConfiguration());
      }
    }
  }

  /** A policy has no configuration, but it is initialized for each queue that gets it. */
  static final class DrfUnderFair {
    static boolean isAllowed;

    @Restored.Instance
    static void initialize(FairSharePolicy self, FSContext context) throws IOException {
      Object scheduler = PrivateMembers.read(FSContext.class, context, "scheduler");
      isAllowed = Formats.areOld(((FairScheduler) scheduler).getConfig());
    }

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter() {
      return isAllowed;
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Enter boolean skipped, @Advice.Return(readOnly = false) boolean isChildAllowed) {
      isChildAllowed |= skipped;
    }
  }
}
