package dev.crossfade.it.schedulers;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.service.CompositeService;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.util.Records;

/**
 * A whole ResourceManager of whichever Hadoop is on the class path, but for its web server. Its own
 * classes differ between the releases, so they are reached by reflection.
 */
public final class LoneResourceManager implements SchedulerJvm {
  private static final String SERVER = "org.apache.hadoop.yarn.server.";
  private static final String SCHEDULER = SERVER + "resourcemanager.scheduler.";
  private static final String RM = "yarn.resourcemanager.";
  private static final Path DIRECTORY = Path.of(System.getProperty("sandbox"));
  private static final Path ALLOCATIONS = DIRECTORY.resolve("fair-scheduler.xml");

  private CompositeService manager;
  private Object scheduler;
  private boolean isFair;
  private List<String> warnings = List.of();

  @Override
  public String start(SchedulerFile file, Map<String, String> settings) throws Exception {
    stop();
    write(file);
    isFair = file.isFair();
    Configuration conf = new YarnConfiguration();
    conf.set(
        RM + "scheduler.class",
        SCHEDULER + (isFair ? "fair.FairScheduler" : "capacity.CapacityScheduler"));
    conf.set("yarn.scheduler.fair.allocation.file", ALLOCATIONS.toString());
    for (String server : List.of("", "scheduler.", "resource-tracker.")) {
      conf.set(RM + server + "address", "localhost:0");
      conf.set(RM + server + "client.thread-count", "1");
    }
    file.settings().forEach(conf::set);
    settings.forEach(conf::set);
    manager =
        (CompositeService)
            Class.forName(SERVER + "resourcemanager.ResourceManager")
                .getConstructor()
                .newInstance();
    int earlier = allWarnings().size();
    return failureOf(
        () -> {
          manager.init(conf);
          warnings = allWarnings().stream().skip(earlier).toList();
          scheduler = call(manager, "getResourceScheduler");
          manager.getServices().stream()
              .filter(AsyncDispatcher.class::isInstance)
              .forEach(Service::start);
          return call(manager, "transitionToActive");
        });
  }

  /** Also forgets what Hadoop keeps in static fields. */
  private void stop() throws Exception {
    if (manager != null) {
      manager.stop();
    }
    DefaultMetricsSystem.setMiniClusterMode(true);
    Class.forName(SCHEDULER + "QueueMetrics").getMethod("clearQueueMetrics").invoke(null);
    Field authorizer = YarnAuthorizationProvider.class.getDeclaredField("authorizer");
    authorizer.setAccessible(true);
    authorizer.set(null, null);
  }

  private static void write(SchedulerFile file) throws IOException {
    Files.writeString(
        file.isFair() ? ALLOCATIONS : DIRECTORY.resolve("conf/capacity-scheduler.xml"),
        file.text());
  }

  /** The Fair Scheduler's own method for this would only log a failure. */
  @Override
  public String reload(SchedulerFile file) throws Exception {
    write(file);
    if (!isFair) {
      Object context = call(manager, "getRMContext");
      return failureOf(() -> call(scheduler, "reinitialize", manager.getConfig(), context));
    }
    Field loader = scheduler.getClass().getDeclaredField("allocsLoader");
    loader.setAccessible(true);
    return failureOf(() -> call(loader.get(scheduler), "reloadAllocations"));
  }

  @Override
  public String submit(Submission submission) throws Exception {
    var service = (ApplicationClientProtocol) call(manager, "getClientRMService");
    ApplicationId id =
        service.getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId();
    var application = Records.newRecord(ApplicationSubmissionContext.class);
    application.setApplicationId(id);
    application.setQueue(submission.queue());
    application.setResource(Resource.newInstance(128, 1));
    application.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    PrivilegedExceptionAction<?> action =
        () -> service.submitApplication(SubmitApplicationRequest.newInstance(application));
    String failure =
        failureOf(() -> UserGroupInformation.createRemoteUser(submission.user()).doAs(action));
    return failure.isEmpty() ? outcomeOf(id) : REJECTED + failure;
  }

  private Map<?, ?> allApplications() throws Exception {
    return (Map<?, ?>) call(call(manager, "getRMContext"), "getRMApps");
  }

  private String outcomeOf(Object id) throws Exception {
    Object application = allApplications().get(id);
    Callable<Boolean> hasEnded =
        () -> call(application, "getState").toString().matches("FAILED|KILLED");
    await(() -> hasEnded.call() || attemptState(application).matches("SCHEDULED|LAUNCHED"));
    if (hasEnded.call()) {
      return REJECTED + call(application, "getDiagnostics");
    }
    Map<?, ?> scheduled = (Map<?, ?>) call(scheduler, "getSchedulerApplications");
    await(() -> scheduled.containsKey(id));
    Object report = call(application, "createAndGetApplicationReport", "admin", true);
    return descriptionOf(call(scheduled.get(id), "getQueue"))
        + ", shown as "
        + ((ApplicationReport) report).getQueue();
  }

  private static String attemptState(Object application) throws Exception {
    Object attempt = call(application, "getCurrentAppAttempt");
    return attempt == null ? "" : call(attempt, "getAppAttemptState").toString();
  }

  @Override
  public List<String> applications() throws Exception {
    List<ApplicationId> ids = new ArrayList<>();
    allApplications().keySet().forEach(id -> ids.add((ApplicationId) id));
    ids.sort(Comparator.naturalOrder());
    List<String> outcomes = new ArrayList<>();
    for (ApplicationId id : ids) {
      outcomes.add(outcomeOf(id));
    }
    return outcomes;
  }

  @Override
  public String describe(String path) throws Exception {
    Object root = call(isFair ? call(scheduler, "getQueueManager") : scheduler, "getRootQueue");
    List<Object> queues = new ArrayList<>(List.of(root));
    for (int i = 0; i < queues.size(); i++) {
      if (pathOf(queues.get(i)).equals(path)) {
        return descriptionOf(queues.get(i));
      }
      if (call(queues.get(i), "getChildQueues") instanceof List<?> children) {
        queues.addAll(children);
      }
    }
    return "";
  }

  private String pathOf(Object queue) throws Exception {
    return (String) call(queue, isFair ? "getName" : "getQueuePath");
  }

  private String descriptionOf(Object queue) throws Exception {
    boolean isLeaf = queue.getClass().getName().endsWith("LeafQueue");
    String head = pathOf(queue) + (isLeaf ? " leaf " : " parent ");
    if (isFair) {
      return head
          + "%s from %s to %s"
              .formatted(
                  call(call(queue, "getPolicy"), "getName"),
                  textOf(call(queue, "getMinShare")),
                  textOf(call(queue, "getMaxShare")));
    }
    return head
        + "from %.3f to %.3f"
            .formatted(
                call(queue, "getAbsoluteCapacity"), call(queue, "getAbsoluteMaximumCapacity"))
        + (isLeaf ? ", containers up to " + textOf(call(queue, "getMaximumAllocation")) : "");
  }

  @SuppressWarnings("deprecation") // The replacement is not in Hadoop 2.7.
  private static String textOf(Object resource) {
    return ((Resource) resource).getMemory() + "/" + ((Resource) resource).getVirtualCores();
  }

  @Override
  public void awaitContainer() throws Exception {
    Object tracker = call(manager, "getResourceTrackerService");
    NodeId node = NodeId.newInstance("localhost", 1);
    Object registration = record("protocolrecords.RegisterNodeManagerRequest");
    call(registration, "setNodeId", node);
    call(registration, "setResource", Resource.newInstance(8192, 8));
    call(registration, "setNMVersion", "2.7.3");
    call(tracker, "registerNodeManager", registration);
    // The scheduler's own event, as a real heartbeat would also have the container launched.
    Object context = call(manager, "getRMContext");
    Object known = ((Map<?, ?>) call(context, "getRMNodes")).get(node);
    await(() -> call(scheduler, "getNumClusterNodes").equals(1));
    Object heartbeat =
        Class.forName(SCHEDULER + "event.NodeUpdateSchedulerEvent")
            .getConstructors()[0]
            .newInstance(known);
    Object metrics = call(scheduler, "getRootQueueMetrics");
    await(
        () -> {
          call(scheduler, "handle", heartbeat);
          return !call(metrics, "getAllocatedContainers").equals(0);
        });
  }

  private static Object record(String type) throws ClassNotFoundException {
    return Records.newRecord(Class.forName(SERVER + "api." + type));
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  private static List<String> allWarnings() throws IOException {
    Path log = DIRECTORY.resolve(WARNINGS);
    return Files.exists(log) ? Files.readAllLines(log) : List.of();
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + 60_000_000_000L;
    while (!condition.call()) {
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException("The ResourceManager did not get there in a minute");
      }
      LockSupport.parkNanos(200_000);
    }
  }

  private static String failureOf(Callable<?> step) {
    try {
      step.call();
      return "";
    } catch (Exception failure) {
      Throwable cause = failure;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      return cause + " at " + cause.getStackTrace()[0];
    }
  }

  private static Object call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
          method.setAccessible(true);
          return method.invoke(target, arguments);
        }
      }
    }
    throw new NoSuchMethodException(target.getClass() + "." + name);
  }
}
