package dev.crossfade.it.checks.job;

import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The ApplicationMaster of {@link Greet}, which only reports its success. */
public final class GreetMaster {
  private GreetMaster() {}

  public static void main(String[] arguments) throws Exception {
    try (AMRMClient<?> yarn = AMRMClient.createAMRMClient()) {
      yarn.init(new YarnConfiguration());
      yarn.start();
      yarn.registerApplicationMaster("localhost", -1, "");
      yarn.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "", "");
    }
  }
}
