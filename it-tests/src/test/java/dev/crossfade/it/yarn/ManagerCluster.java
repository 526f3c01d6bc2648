package dev.crossfade.it.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Labels;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For tests of a ResourceManager's store: YARN with one labelled node, and applications for it. */
abstract class ManagerCluster {
  static final Role MANAGER = Role.RESOURCE_MANAGER;
  static final String LABEL = "fast";

  final Distribution older;
  final Distribution newer;
  Sandbox sandbox;
  Yarn yarn;
  Daemon node;

  ManagerCluster(Distribution older, Distribution newer) {
    this.older = older;
    this.newer = newer;
  }

  @BeforeEach
  void create(@TempDir Path directory) throws IOException {
    sandbox = Sandbox.in(directory).set("fs.defaultFS", "file:///");
    Labels.enable(sandbox, LABEL);
  }

  @AfterEach
  void close() {
    if (yarn != null) {
      yarn.close();
    }
    sandbox.close();
  }

  Daemon startAlone(Distribution hadoop) throws Exception {
    Daemon manager = sandbox.add(MANAGER, hadoop);
    start(older);
    return manager;
  }

  void start(Distribution nodeHadoop) throws Exception {
    // A stock one can stop its heartbeats when its ResourceManager changes.
    node = sandbox.add(Role.NODE_MANAGER, nodeHadoop).javaOptions(Hadoops.AGENT);
    sandbox.start();
    yarn = new Yarn(sandbox);
    Labels.add(yarn, LABEL, true);
    Labels.put(yarn, node.nodeId(), LABEL);
  }

  static ContainerSpec labelled() {
    return new ContainerSpec().with(application -> application.setNodeLabelExpression(LABEL));
  }

  static ContainerSpec byPath() {
    return labelled().with(application -> application.setQueue("root.default"));
  }

  static ContainerSpec withProtobufCredentials(ContainerSpec spec) throws IOException {
    DataOutputBuffer bytes = new DataOutputBuffer();
    new Credentials().writeTokenStorageToStream(bytes, Credentials.SerializedFormat.PROTOBUF);
    ByteBuffer tokens = ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength());
    return spec.with(application -> application.getAMContainerSpec().setTokens(tokens));
  }

  static ContainerSpec onARack() {
    List<ResourceRequest> requests =
        Stream.of(ResourceRequest.ANY, "/default-rack")
            .map(
                place ->
                    ResourceRequest.newInstance(
                        Priority.newInstance(0), place, Resource.newInstance(128, 1), 1))
            .toList();
    return new ContainerSpec()
        .with(application -> application.setAMContainerResourceRequests(requests));
  }

  /** A service whose failures are soon forgotten, so that it has more attempts than its limit. */
  ScriptedAppMaster runFourAttempts() throws Exception {
    ScriptedAppMaster service =
        yarn.submit(
            labelled().with(application -> application.setAttemptFailuresValidityInterval(1)));
    for (int attempt = 1; attempt < 4; attempt++) {
      service.master(attempt).kill();
    }
    service.master(4);
    return service;
  }

  ScriptedAppMaster end() throws Exception {
    ScriptedAppMaster ended =
        yarn.submit(new ContainerSpec().with(application -> application.setUnmanagedAM(true)));
    ended.finish(FinalApplicationStatus.ENDED);
    await().until(() -> ended.report().getYarnApplicationState() == YarnApplicationState.FINISHED);
    return ended;
  }

  FinalApplicationStatus statusOf(ScriptedAppMaster application) {
    return await()
        .ignoreExceptions()
        .until(application::report, Objects::nonNull)
        .getFinalApplicationStatus();
  }

  /** The ResourceManager has found the attempt's container again, and it is the same process. */
  void assertRunning(ScriptedAppMaster application, int attempt) throws Exception {
    await()
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(
            () ->
                application.report().getApplicationResourceUsageReport().getNumUsedContainers()
                    == 1);
    assertThat(application.report().getCurrentApplicationAttemptId().getAttemptId())
        .isEqualTo(attempt);
    assertThat(application.master(attempt).isAlive()).isTrue();
  }
}
