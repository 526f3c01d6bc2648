package dev.crossfade.it.support;

import dev.crossfade.sandbox.Kdc;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.kerby.kerberos.kerb.KrbException;

/** A secured sandbox for a test. Hadoop's login is static, so the tests' own JVM never logs in. */
public final class Kerberos extends Kdc {
  private final Path directory;

  /** To be called before any daemon starts. */
  public Kerberos(Sandbox sandbox) throws IOException, KrbException {
    super(sandbox);
    directory = sandbox.directory();
  }

  /** Runs {@code crossfade} as an operator does after {@code kinit}. */
  public Cli crossfade(String principal, String... arguments) throws Exception {
    Path cache = directory.resolve("tickets-" + UUID.randomUUID());
    kinit(principal, cache);
    return crossfade(cache, arguments);
  }

  public Cli crossfadeWithoutTicket(String... arguments) throws Exception {
    return crossfade(directory.resolve("no-tickets"), arguments);
  }

  private Cli crossfade(Path cache, String... arguments) throws Exception {
    ProcessBuilder command = Cli.command(arguments);
    command.environment().put("KRB5CCNAME", cache.toString());
    command.environment().put("CROSSFADE_OPTS", "-Djava.security.krb5.conf=" + realmSettings());
    return Cli.run(command);
  }
}
