package dev.crossfade.roll.rehearsal;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.message.ShellWord;
import dev.crossfade.sandbox.Kdc;
import dev.crossfade.sandbox.Sandbox;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.kerby.kerberos.kerb.KrbException;

/**
 * Kerberos in a rehearsal. Each role has its own principal, jobs run as an ordinary user, and the
 * operator is the HDFS superuser.
 */
final class RehearsalSecurity implements Closeable {
  private static final String OPERATOR_TICKETS = "operator-tickets";

  private final Sandbox sandbox;
  private final Kdc kdc;

  /** To be called before any daemon starts. */
  RehearsalSecurity(Sandbox sandbox) throws IOException {
    this.sandbox = sandbox;
    try {
      kdc = new Kdc(sandbox);
      kdc.separateRoles();
      kdc.kinit(Kdc.HDFS, sandbox.directory().resolve(OPERATOR_TICKETS));
    } catch (KrbException e) {
      throw new IOException("Cannot start a KDC", e);
    }
    kdc.demandWebLogin();
    // The sandbox's probes know no SPNEGO.
    sandbox.set("hadoop.http.authentication.kerberos.endpoint.whitelist", "/jmx");
  }

  void prepareForJobs(Distribution client) throws IOException {
    try {
      kdc.prepareForJobs(client, WordCountRun.ROOT);
    } catch (KrbException e) {
      throw new IOException("Cannot get a ticket for the jobs", e);
    }
  }

  /** Makes this JVM the operator, for good. */
  void logIn() throws IOException {
    System.setProperty("java.security.krb5.conf", kdc.realmSettings().toString());
    UserGroupInformation.setConfiguration(WordCountRun.confOf(sandbox));
    UserGroupInformation.loginUserFromKeytab(Kdc.HDFS, kdc.keytab().toString());
  }

  /** The shell's assignments that make a command in the sandbox's directory the operator. */
  String operatorVariables() {
    return "KRB5CCNAME="
        + OPERATOR_TICKETS
        + " CROSSFADE_OPTS="
        + ShellWord.of("-Djava.security.krb5.conf=" + kdc.realmSettings())
        + " ";
  }

  @Override
  public void close() throws IOException {
    try {
      kdc.close();
    } catch (KrbException e) {
      throw new IOException("Cannot stop the KDC", e);
    }
  }
}
