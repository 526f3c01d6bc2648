package dev.crossfade.patch.interop.linkage;

import static dev.crossfade.patch.common.OldJobs.restoring;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Restored;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.retry.RetryProxy;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.AMCommand;
import org.apache.hadoop.yarn.api.records.CollectorInfo;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NMToken;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.PreemptionMessage;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceBlacklistRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.api.records.UpdatedContainer;
import org.apache.hadoop.yarn.client.RMProxy;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.jspecify.annotations.Nullable;

/**
 * An ApplicationMaster or client that was built for Hadoop 2 dies with {@code NoSuchMethodError} or
 * {@code NoSuchFieldError} at these members of YARN's records and utilities. This puts them back.
 */
final class YarnMethodsPatch extends Patch {
  private static final String VARIABLES = "yarn.api.ApplicationConstants$Environment";

  YarnMethodsPatch() {
    super(
        Declaration.interop("yarn-methods").since(ReleaseLine.V3_3),
        restoring(VARIABLES, OfVariables.class).unless(VARIABLES, OfVariables.NAME),
        new Change(VARIABLES, "values()", AllVariables.class)
            .in(ProcessType.CONTAINER)
            .when(OldJobs.HADOOP_3)
            .when(VARIABLES)
            .unless(VARIABLES, OfVariables.NAME),
        restoring("yarn.api.protocolrecords.AllocateRequest", OfRequest.class),
        restoring("yarn.api.protocolrecords.AllocateResponse", OfResponse.class),
        restoring("yarn.client.RMProxy", OfProxy.class),
        restoring("yarn.exceptions.ResourceNotFoundException", OfNotFound.class),
        OldJobs.onHadoop3(Change.overridable("yarn.util.SystemClock", "getTime")));
  }

  /** The constant comes last, so that the others keep their ordinals. */
  static final class OfVariables {
    static final String NAME = "HADOOP_CLASSPATH";

    static @Nullable Environment restored;

    @Restored.Constant(NAME)
    static Environment variable() throws Throwable {
      int ordinal = 0;
      for (Field field : Environment.class.getDeclaredFields()) {
        ordinal += field.isEnumConstant() ? 1 : 0;
      }
      MethodType type = MethodType.methodType(void.class, String.class, int.class, String.class);
      Environment variable =
          (Environment)
              MethodHandles.lookup()
                  .findConstructor(Environment.class, type)
                  .invokeExact(NAME, ordinal, NAME);
      restored = variable;
      return variable;
    }
  }

  static final class AllVariables {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) @Nullable Environment[] values) {
      values = Arrays.copyOf(values, values.length + 1);
      values[values.length - 1] = OfVariables.restored;
    }
  }

  /** No ResourceManager of Hadoop 2 acted on these requests to enlarge a container. */
  static final class OfRequest {
    @Restored.Static
    static AllocateRequest newInstance(
        int id,
        float progress,
        List<ResourceRequest> asked,
        List<ContainerId> released,
        ResourceBlacklistRequest blacklist,
        List<?> increases) {
      return AllocateRequest.newInstance(id, progress, asked, released, blacklist);
    }
  }

  /** So none reported a container as increased or decreased. */
  static final class OfResponse {
    @Restored.Instance
    static List<?> getIncreasedContainers(AllocateResponse response) {
      return new ArrayList<>();
    }

    @Restored.Instance
    static List<?> getDecreasedContainers(AllocateResponse response) {
      return new ArrayList<>();
    }

    @Restored.Static
    static AllocateResponse newInstance(
        int id,
        List<ContainerStatus> completed,
        List<Container> allocated,
        List<NodeReport> updatedNodes,
        Resource headroom,
        AMCommand command,
        int nodes,
        PreemptionMessage preemption,
        List<NMToken> tokens,
        List<?> increased,
        List<?> decreased) {
      return AllocateResponse.newInstance(
          id, completed, allocated, updatedNodes, headroom, command, nodes, preemption, tokens);
    }

    @Restored.Static
    static AllocateResponse newInstance(
        int id,
        List<ContainerStatus> completed,
        List<Container> allocated,
        List<NodeReport> updatedNodes,
        Resource headroom,
        AMCommand command,
        int nodes,
        PreemptionMessage preemption,
        List<NMToken> tokens,
        Token token,
        List<?> increased,
        List<?> decreased) {
      return AllocateResponse.newInstance(
          id,
          completed,
          allocated,
          updatedNodes,
          headroom,
          command,
          nodes,
          preemption,
          tokens,
          token,
          null,
          null);
    }

    @Restored.Static
    static AllocateResponse newInstance(
        int id,
        List<ContainerStatus> completed,
        List<Container> allocated,
        List<NodeReport> updatedNodes,
        Resource headroom,
        AMCommand command,
        int nodes,
        PreemptionMessage preemption,
        List<NMToken> tokens,
        List<?> increased,
        List<?> decreased,
        CollectorInfo collector) {
      return AllocateResponse.newInstance(
          id,
          completed,
          allocated,
          updatedNodes,
          headroom,
          command,
          nodes,
          preemption,
          tokens,
          null,
          null,
          collector);
    }

    @Restored.Static
    static AllocateResponse newInstance(
        int id,
        List<ContainerStatus> completed,
        List<Container> allocated,
        List<NodeReport> updatedNodes,
        Resource headroom,
        AMCommand command,
        int nodes,
        PreemptionMessage preemption,
        List<NMToken> tokens,
        List<UpdatedContainer> updated) {
      return AllocateResponse.newInstance(
          id,
          completed,
          allocated,
          updatedNodes,
          headroom,
          command,
          nodes,
          preemption,
          tokens,
          null,
          updated,
          null);
    }
  }

  static final class OfProxy {
    @Restored.Static
    static <T> Object createRMProxy(
        Configuration conf, Class<T> protocol, InetSocketAddress address) {
      T direct = protocol.cast(YarnRPC.create(conf).getProxy(protocol, address, conf));
      return RetryProxy.create(
          protocol, direct, RMProxy.createRetryPolicy(conf, HAUtil.isHAEnabled(conf)));
    }
  }

  static final class OfNotFound {
    @Restored.Instance
    static void construct(RuntimeException failure, Throwable cause) {
      construct(failure, String.valueOf(cause));
      failure.initCause(cause);
    }

    @Restored.Instance
    static void construct(RuntimeException failure, String message, Throwable cause) {
      construct(failure, message);
      failure.initCause(cause);
    }

    @Restored.Own
    static native void construct(RuntimeException failure, String message);
  }
}
