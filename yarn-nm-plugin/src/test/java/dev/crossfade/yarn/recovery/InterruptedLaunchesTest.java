package dev.crossfade.yarn.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.crossfade.yarn.recovery.LaunchClaim.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InterruptedLaunchesTest {
  private static final String CONTAINER = "container_1_0001_01_000002";

  @TempDir Path directory;
  private final List<String> notLaunched = new ArrayList<>();

  @Test
  void aProcessThatComesAfterTheRestartRunsNothing() throws Exception {
    LaunchClaim claim = launchOn("disk1");

    assertThat(restartWith("disk1", "disk2")).containsExactly(CONTAINER);
    LaunchClaim next = launchOn("disk1");

    assertThat(notLaunched).containsExactly(CONTAINER);
    assertThat(fork(claim).waitFor()).isOne();
    assertThat(next.pidFile()).doesNotExist();
    assertThat(fork(next).waitFor()).isEqualTo(7);
  }

  @Test
  void aContainerThatHasStartedIsLeftAlone() throws Exception {
    assertThat(fork(launchOn("disk1")).waitFor()).isEqualTo(7);

    assertThat(restartWith("disk1", "disk2")).isEmpty();
    assertThat(notLaunched).isEmpty();
    assertThat(stockPidFile()).isNotEmptyFile();
  }

  @Test
  void aProcessThatHasTheClaimKeepsItWithoutAPidFile() throws Exception {
    Files.createFile(launchOn("disk1").temporaryPidFile());

    assertThat(restartWith("disk1", "disk2")).isEmpty();
    assertThat(notLaunched).isEmpty();
  }

  @Test
  void theStartWaitsForThePidFileOfSuchAProcess() throws Exception {
    LaunchClaim claim = launchOn("disk1");
    Files.createFile(claim.temporaryPidFile());
    Thread start = Thread.currentThread();
    Thread process =
        new Thread(
            () -> {
              while (start.getState() != Thread.State.TIMED_WAITING) {
                Thread.onSpinWait();
              }
              claim.temporaryPidFile().toFile().renameTo(claim.pidFile().toFile());
            });
    process.setDaemon(true);
    process.start();

    new InterruptedLaunches(notLaunched::add, Duration.ofMinutes(1)).revokeIn(disks("disk1"));

    assertThat(stockPidFile()).exists();
    assertThat(notLaunched).isEmpty();
  }

  @Test
  void aClaimOnALostDiskProvesNothingAndNeitherDoesAnEarlierOne() throws Exception {
    launchOn("disk2");
    restartWith("disk1", "disk2");
    notLaunched.clear();
    fork(launchOn("disk1")).waitFor();
    Files.move(directory.resolve("disk1"), directory.resolve("unmounted"));

    restartWith("disk2");

    assertThat(notLaunched).isEmpty();
  }

  @Test
  void aLaunchWithoutCrossfadeIsLeftAlone() throws Exception {
    launchOn("disk1");
    Files.delete(stockPidFile());
    Files.writeString(stockPidFile(), "1234");

    assertThat(restartWith("disk1", "disk2")).isEmpty();
    assertThat(notLaunched).isEmpty();
  }

  @Test
  void aStartThatIsCutShortIsFinishedByTheNext() throws Exception {
    launchOn("disk1");
    Consumer<String> crash =
        container -> {
          throw new IllegalStateException();
        };
    assertThatIllegalStateException()
        .isThrownBy(() -> new InterruptedLaunches(crash, Duration.ZERO).revokeIn(disks("disk1")));

    assertThat(restartWith("disk1")).containsExactly(CONTAINER);
    assertThat(restartWith("disk1")).as("still to be cleaned up").containsExactly(CONTAINER);
    assertThat(notLaunched).containsExactly(CONTAINER);
  }

  @Test
  void exactlyOneSideWinsARace() throws Exception {
    for (int delayMicros = 0; delayMicros < 5_000; delayMicros += 50) {
      LaunchClaim claim = launchOn("disk1");
      Process process = fork(claim);
      LockSupport.parkNanos(delayMicros * 1_000L);

      State state = claim.tryToRevoke();

      assertThat(process.waitFor()).isEqualTo(state == State.REVOKED ? 1 : 7);
    }
  }

  private LaunchClaim launchOn(String disk) throws IOException {
    Path pidFile = privateDirOn(disk).resolve(LaunchClaim.newPidFile());
    LaunchClaim claim = new LaunchClaim(Files.createDirectories(pidFile.getParent()));
    claim.linkFrom(stockPidFile());
    return claim;
  }

  /** The script writes its pid as the default executor's does, and exits with 7. */
  private Process fork(LaunchClaim claim) throws IOException {
    Path script =
        Files.writeString(
            directory.resolve("script"),
            "echo $$ >%1$s.tmp; mv -f %1$s.tmp %1$s; exit 7".formatted(claim.pidFile()));
    return new ProcessBuilder(
            LaunchRecovery.claiming(
                new String[] {"bash", script.toString()},
                new org.apache.hadoop.fs.Path(claim.pidFile().toString())))
        .start();
  }

  private Path stockPidFile() throws IOException {
    return privateDirOn("disk2").resolve(CONTAINER + ".pid");
  }

  private Path privateDirOn(String disk) throws IOException {
    return Files.createDirectories(
        directory.resolve(disk + "/nmPrivate/application_1_0001/" + CONTAINER));
  }

  private Set<String> restartWith(String... disks) throws InterruptedException {
    return new InterruptedLaunches(notLaunched::add, Duration.ZERO).revokeIn(disks(disks));
  }

  private List<String> disks(String... names) {
    return Stream.of(names).map(name -> directory.resolve(name).toString()).toList();
  }
}
