package dev.crossfade.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.time.Duration;

/** What a daemon says of its storage over JMX. */
public final class StorageBean {
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  private StorageBean() {}

  /** Returns the line that the storage is kept for. */
  public static String awaitCanGoBack(Daemon daemon) throws IOException {
    awaitAnswer(daemon, true, "");
    return of(daemon).path("KeptFor").asText();
  }

  public static void awaitCannotGoBack(Daemon daemon, String reason) {
    awaitAnswer(daemon, false, reason);
  }

  private static void awaitAnswer(Daemon daemon, boolean canGoBack, String reason) {
    await()
        .atMost(PATIENCE)
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(
            () -> {
              JsonNode bean = of(daemon);
              assertThat(bean.path("CanGoBack").asText())
                  .as("%s says %s", daemon, bean)
                  .isEqualTo(String.valueOf(canGoBack));
              assertThat(bean.path("Reason").asText()).contains(reason);
            });
  }

  private static JsonNode of(Daemon daemon) throws IOException {
    return new ObjectMapper().readTree(daemon.jmx("Crossfade:name=Storage")).path("beans").path(0);
  }
}
