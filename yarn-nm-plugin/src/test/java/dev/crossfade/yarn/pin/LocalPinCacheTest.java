package dev.crossfade.yarn.pin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.state.Pin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalPinCacheTest {
  private static final Pin PIN = Pin.decode("v1,hadoop3,3.3.6,,c,why");
  private static final ApplicationId APPLICATION = ApplicationId.newInstance(7, 1);

  @TempDir Path recovery;

  @Test
  void aPinOutlivesARestartUntilItIsForgotten() throws IOException {
    LocalPinCache.under(recovery).remember(APPLICATION, PIN, 1);
    assertThat(recovery.resolve("pins/application_7_0001")).hasContent("v1,hadoop3,3.3.6,,c,why\n");

    LocalPinCache restarted = LocalPinCache.under(recovery);
    assertThat(restarted.find(APPLICATION).map(Pin::encode)).contains(PIN.encode());

    restarted.forget(APPLICATION);
    assertThat(restarted.find(APPLICATION)).isEmpty();
    assertThat(LocalPinCache.under(recovery).find(APPLICATION)).isEmpty();
  }

  @Test
  void aPinIsConfirmedOncePerGenerationAndStart() {
    LocalPinCache known = LocalPinCache.under(recovery);
    known.remember(APPLICATION, PIN, 1);

    assertThat(known.unconfirmedIn(1)).isEmpty();
    assertThat(known.unconfirmedIn(2)).containsOnlyKeys(APPLICATION);
    assertThat(LocalPinCache.under(recovery).unconfirmedIn(1)).containsOnlyKeys(APPLICATION);
    known.confirm(APPLICATION, PIN, 2);
    assertThat(known.unconfirmedIn(2)).isEmpty();
    known.forget(APPLICATION);
    known.confirm(APPLICATION, PIN, 2);
    assertThat(known.knows(APPLICATION)).isFalse();
  }

  @Test
  void anUnwritableRecoveryDirectoryDoesNotStopTheNode() throws IOException {
    LocalPinCache known = LocalPinCache.under(Files.createFile(recovery.resolve("no-directory")));
    known.remember(APPLICATION, PIN, 1);

    assertThat(known.find(APPLICATION)).contains(PIN);
  }

  @Test
  void aTruncatedFileIsDroppedAndDoesNotStopTheNode() throws IOException {
    Path file = Files.createDirectory(recovery.resolve("pins")).resolve(APPLICATION.toString());
    Files.writeString(file, "v1,hadoop3,3.3.6,,c,wh");

    assertThat(LocalPinCache.under(recovery).find(APPLICATION)).isEmpty();
    assertThat(file).doesNotExist();
  }

  @Test
  void memoryAndDiskStayBoundedWhenNoApplicationIsEverForgotten() throws IOException {
    LocalPinCache known = LocalPinCache.under(recovery);
    List<ApplicationId> applications =
        IntStream.range(0, 3 * LocalPinCache.CAPACITY)
            .mapToObj(number -> ApplicationId.newInstance(7, number))
            .toList();

    applications.forEach(application -> known.remember(application, PIN, 1));

    assertThat(applications.stream().filter(application -> known.find(application).isPresent()))
        .hasSize(LocalPinCache.CAPACITY);
    assertThat(recovery.resolve("pins").toFile().list()).hasSize(LocalPinCache.CAPACITY);
  }
}
