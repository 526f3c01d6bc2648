package dev.crossfade.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.yarn.server.nodemanager.ContainerExecutor.Signal;
import org.junit.jupiter.api.Test;

/** It calls no executor, so that a lost override could not reach the system's {@code kill}. */
class ProcessGroupsTest {
  @Test
  void aGroupIsAliveUntilItIsSignalled() throws Exception {
    Process container = new ProcessBuilder("setsid", "sh", "-c", "echo; exec sleep 60").start();
    String pid = String.valueOf(container.pid());
    container.getInputStream().read();

    assertThat(ProcessGroups.signal(pid, Signal.NULL)).isTrue();
    assertThat(ProcessGroups.signal(pid, Signal.TERM)).isTrue();

    assertThat(container.waitFor()).isEqualTo(143);
    assertThat(ProcessGroups.signal(pid, Signal.NULL)).isFalse();
  }
}
