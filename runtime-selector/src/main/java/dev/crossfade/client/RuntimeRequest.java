package dev.crossfade.client;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.Runtimes;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;

/**
 * A request that an application run on one of the cluster's runtimes.
 *
 * <pre>{@code
 * RuntimeRequest.of("hadoop3").setOnJob(job);
 * }</pre>
 *
 * <p>An operator's {@code force} rule overrides it. If the cluster has no runtime of that name, the
 * application fails with a list of the valid ones. A cluster without Crossfade ignores it.
 */
// The methods are no overloads, as a caller's compiler would then need MapReduce and YARN for each.
public final class RuntimeRequest {
  private final String runtime;

  private RuntimeRequest(String runtime) {
    this.runtime = runtime;
  }

  /**
   * A request for the named runtime.
   *
   * @param runtime a name from the cluster's {@code crossfade.runtimes}; blanks around it are
   *     dropped
   * @return an immutable request, which serves any number of applications
   * @throws IllegalArgumentException if no runtime can have that name
   */
  public static RuntimeRequest of(String runtime) {
    String name = runtime.trim();
    if (!Runtimes.isName(name)) {
      throw new IllegalArgumentException(
          Printable.quote(runtime)
              + " cannot name a runtime. Use a name from the cluster's "
              + Names.RUNTIMES
              + ", such as hadoop3");
    }
    return new RuntimeRequest(name);
  }

  /**
   * Makes the request for each MapReduce job that is created from a configuration from now on. A
   * {@code Job} that already exists has its own copy.
   *
   * @param conf a configuration or a {@code JobConf}
   */
  public void setOnConfiguration(Configuration conf) {
    conf.set(Names.JOB_RUNTIME, runtime);
  }

  /**
   * Makes the request for one MapReduce job.
   *
   * @param job a job that is yet to be submitted
   * @throws IllegalStateException if it has been submitted
   */
  public void setOnJob(Job job) {
    if (job.getJobID() != null) {
      throw new IllegalStateException(
          job.getJobID() + " has been submitted. Request its runtime before that");
    }
    setOnConfiguration(job.getConfiguration());
  }

  /**
   * Makes the request for a YARN application of any framework. It travels in the
   * ApplicationMaster's environment, so call this after setting that.
   *
   * @param application an application that is yet to be submitted
   * @throws IllegalStateException if it has no ApplicationMaster that YARN launches
   */
  public void setOnApplication(ApplicationSubmissionContext application) {
    if (application.getUnmanagedAM()) {
      throw new IllegalStateException(
          "No node launches an unmanaged ApplicationMaster, so none would see the request. Set "
              + Names.RUNTIME_VARIABLE
              + " in the environment of each container");
    }
    ContainerLaunchContext master = application.getAMContainerSpec();
    if (master == null) {
      throw new IllegalStateException("Call setAMContainerSpec before requesting a runtime");
    }
    Map<String, String> environment = new HashMap<>(master.getEnvironment());
    environment.put(Names.RUNTIME_VARIABLE, runtime);
    master.setEnvironment(environment);
  }

  /** Returns the runtime's name. */
  @Override
  public String toString() {
    return runtime;
  }
}
