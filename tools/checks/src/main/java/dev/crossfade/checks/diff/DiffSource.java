package dev.crossfade.checks.diff;

import dev.crossfade.checks.conf.Release;
import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.Web;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/** Where a configuration is read from: a directory, or a running daemon. */
public final class DiffSource {
  private final boolean isDaemon;
  private final Reader reader;

  private interface Reader {
    Side readWith(Release release) throws IOException;
  }

  private DiffSource(boolean isDaemon, Reader reader) {
    this.isDaemon = isDaemon;
    this.reader = reader;
  }

  public static DiffSource directory(Path path) {
    return new DiffSource(false, release -> Side.of(ConfDirectory.at(path), release));
  }

  /** The client's settings supply the login and the trust store, if the daemon needs them. */
  public static DiffSource daemon(URI address, ClientSettings client) {
    return new DiffSource(
        true,
        release -> {
          try (Web web = new Web(client.isGiven() ? client.connect() : new Configuration())) {
            return Side.of(new Endpoint(web, address), release);
          }
        });
  }

  boolean isDaemon() {
    return isDaemon;
  }

  Side readWith(Release release) throws IOException {
    return reader.readWith(release);
  }
}
