package dev.crossfade.it.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.ConverterUtils;

/**
 * An ApplicationMaster that keeps starting short shell containers, each once, until its directory
 * holds a file {@code stop}. Each container has a file in {@code outcomes}, which says how it
 * ended, and adds a byte to its file in {@code runs}.
 */
public final class LaunchStream {
  public static final String SUCCEEDED = "exit code 7";

  private static final int AT_ONCE = 12;
  private static final int SHARE_WITH_NEW_FILE = 8;
  private static final ContainerRequest REQUEST =
      new ContainerRequest(Resource.newInstance(128, 1), null, null, Priority.newInstance(0));

  private final Path directory;
  private final Random random;
  private final AMRMClient<ContainerRequest> scheduler = AMRMClient.createAMRMClient();
  private final NMClient node = NMClient.createNMClient();
  private final ExecutorService starter = Executors.newCachedThreadPool();
  private final Set<ContainerId> unfinished = ConcurrentHashMap.newKeySet();

  private LaunchStream(Path directory, long seed) {
    this.directory = directory;
    this.random = new Random(seed);
  }

  /** The arguments are the directory and a seed. */
  public static void main(String[] arguments) throws Exception {
    new LaunchStream(Path.of(arguments[0]), Long.parseLong(arguments[1])).run();
    System.exit(0);
  }

  private void run() throws Exception {
    YarnConfiguration conf = new YarnConfiguration();
    scheduler.init(conf);
    scheduler.start();
    node.init(conf);
    node.start();
    scheduler.registerApplicationMaster("localhost", 0, "");

    LocalResource cached = newFile();
    int asked = 0;
    while (!isStopping() || !unfinished.isEmpty()) {
      if (asked == 0 && !isStopping()) {
        for (; asked + unfinished.size() < AT_ONCE; asked++) {
          scheduler.addContainerRequest(REQUEST);
        }
      }
      AllocateResponse response = scheduler.allocate(0);
      for (Container container : response.getAllocatedContainers()) {
        if (asked > 0) {
          scheduler.removeContainerRequest(REQUEST);
          asked--;
        }
        start(container, random.nextInt(SHARE_WITH_NEW_FILE) == 0 ? newFile() : cached);
      }
      for (ContainerStatus status : response.getCompletedContainersStatuses()) {
        int code = status.getExitStatus();
        end(
            status.getContainerId(),
            "exit code " + code + (code == 7 ? "" : ": " + status.getDiagnostics()));
      }
      Thread.sleep(30);
    }
    scheduler.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "", "");
  }

  private boolean isStopping() {
    return Files.exists(directory.resolve("stop"));
  }

  @SuppressWarnings("deprecation") // The replacement is not in Hadoop 2.7.
  private LocalResource newFile() throws IOException {
    Path file =
        Files.setLastModifiedTime(
            Files.createTempFile(directory, "", ""), FileTime.fromMillis(1000));
    return LocalResource.newInstance(
        ConverterUtils.getYarnUrlFromURI(file.toUri()),
        LocalResourceType.FILE,
        LocalResourceVisibility.APPLICATION,
        0,
        1000);
  }

  private void start(Container container, LocalResource shipped) throws IOException {
    ContainerId id = container.getId();
    // Most are short, and some outlive a restart or two.
    int tenths = random.nextInt(random.nextInt(20) == 0 ? 100 : 5);
    String command =
        "echo >>%s/runs/%s; [ -f shipped ] || exit 9; sleep %d.%d; exit 7"
            .formatted(directory, id, tenths / 10, tenths % 10);
    ContainerLaunchContext context =
        ContainerLaunchContext.newInstance(
            Map.of("shipped", shipped), Map.of(), List.of(command), null, null, null);
    unfinished.add(id);
    write(id, "no end");
    starter.submit(
        () -> {
          try {
            node.startContainer(container, context);
          } catch (IOException | YarnException e) {
            end(id, "refused: " + e);
            scheduler.releaseAssignedContainer(id);
          }
          return null;
        });
  }

  /** A refusal is final, as it is for MapReduce, even if the container runs. */
  private synchronized void end(ContainerId id, String outcome) throws IOException {
    if (unfinished.remove(id) || outcome.startsWith("refused")) {
      write(id, outcome);
    }
  }

  private void write(ContainerId id, String outcome) throws IOException {
    Files.writeString(directory.resolve("outcomes").resolve(id.toString()), outcome);
  }
}
