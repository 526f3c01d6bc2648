package dev.crossfade.it.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.ModificationWatchpointEvent;
import com.sun.jdi.request.EventRequest;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An old NodeManager's heartbeats after a ResourceManager's restart. They end only if one thread
 * loses a race, so a debugger holds that thread back.
 */
@Tag("extended")
class NodeResyncIT {
  private static final String DEBUGGER =
      "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0";
  private static final String HEARTBEATS = "Node Status Updater";

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "2.10.2"})
  void theNodeDoesNotFallSilent(String version, @TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory).set("fs.defaultFS", "file:///")) {
      Daemon manager = sandbox.add(Role.RESOURCE_MANAGER, Hadoops.NEW);
      Daemon node = sandbox.add(Role.NODE_MANAGER, Hadoops.release(version)).javaOptions(DEBUGGER);
      sandbox.start();

      VirtualMachine stock = holdResync(node, manager);
      await().until(() -> !node.get("/stacks").contains(HEARTBEATS));
      stock.dispose();
      await().until(() -> node.log().contains("thread is reRegistered and restarted"));
      assertThat(node.get("/stacks")).doesNotContain(HEARTBEATS);

      node.javaOptions(DEBUGGER, Hadoops.AGENT).restart();
      VirtualMachine patched = holdResync(node, manager);
      try (Yarn yarn = new Yarn(sandbox)) {
        // The scheduler gives out containers only on a heartbeat.
        assertThat(yarn.submit(new ContainerSpec()).master().isAlive()).isTrue();
      }
      patched.dispose();
    }
  }

  /** Returns with the node stopped between the start of its new thread and clearing the flag. */
  private static VirtualMachine holdResync(Daemon node, Daemon manager) throws Exception {
    VirtualMachine jvm =
        attach(node.log().replaceAll("(?s).*dt_socket at address: (\\d+).*", "$1"));
    ReferenceType updater =
        jvm.classesByName("org.apache.hadoop.yarn.server.nodemanager.NodeStatusUpdaterImpl").get(0);
    EventRequest watch =
        jvm.eventRequestManager()
            .createModificationWatchpointRequest(updater.fieldByName("isStopped"));
    watch.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
    watch.enable();
    manager.restart();
    while (true) {
      EventSet events = jvm.eventQueue().remove(120_000);
      assertThat(events).as("the node's resync").isNotNull();
      if (events.iterator().next() instanceof ModificationWatchpointEvent write
          && write.location().method().name().startsWith("rebootNodeStatusUpdater")
          && write.valueToBe().equals(jvm.mirrorOf(false))) {
        return jvm;
      }
      events.resume();
    }
  }

  private static VirtualMachine attach(String port) throws Exception {
    AttachingConnector connector =
        Bootstrap.virtualMachineManager().attachingConnectors().stream()
            .filter(candidate -> candidate.name().endsWith("SocketAttach"))
            .findAny()
            .orElseThrow();
    var arguments = connector.defaultArguments();
    arguments.get("hostname").setValue("127.0.0.1");
    arguments.get("port").setValue(port);
    return connector.attach(arguments);
  }
}
