package dev.crossfade.patch.extras.workflow;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.Names;
import java.util.HashMap;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.jspecify.annotations.Nullable;

/**
 * YARN does not know that an application was submitted from a container of another, as Oozie's
 * launcher does. The new ApplicationMaster's environment now names that other application.
 */
final class ParentApplicationPatch extends Patch {
  private static final String CLIENT =
      "yarn.api.impl.pb.client.ApplicationClientProtocolPBClientImpl";

  ParentApplicationPatch() {
    super(
        Declaration.extra("parent-application"),
        new Change(CLIENT, "submitApplication(SubmitApplicationRequest)", NameParent.class)
            .in(ProcessType.CONTAINER)
            .when(CLIENT));
  }

  static final class NameParent {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) SubmitApplicationRequest request) {
      String parent = applicationOfThisContainer();
      ApplicationSubmissionContext child = request.getApplicationSubmissionContext();
      ContainerLaunchContext master = child == null ? null : child.getAMContainerSpec();
      if (parent != null && master != null) {
        Map<String, String> environment = new HashMap<>(master.getEnvironment());
        // A launcher may have passed on its own variables, and so its own parent.
        environment.put(Names.PARENT_VARIABLE, parent);
        master.setEnvironment(environment);
      }
    }

    static @Nullable String applicationOfThisContainer() {
      String container = System.getenv("CONTAINER_ID");
      if (container == null) {
        return null;
      }
      try {
        return ContainerId.fromString(container)
            .getApplicationAttemptId()
            .getApplicationId()
            .toString();
      } catch (IllegalArgumentException notYarnsContainer) {
        return null;
      }
    }
  }
}
