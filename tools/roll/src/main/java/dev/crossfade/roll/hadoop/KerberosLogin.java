package dev.crossfade.roll.hadoop;

import dev.crossfade.roll.run.Reasons;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.nio.file.Path;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Optional;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/** Keeps this process logged in for the days that a roll may take. */
public final class KerberosLogin {
  private KerberosLogin() {}

  /** This host's name takes the place of {@code _HOST} in the principal. */
  public static void fromKeytab(String principal, Path keytab) throws IOException {
    String name = SecurityUtil.getServerPrincipal(principal, "");
    try {
      UserGroupInformation.loginUserFromKeytab(name, keytab.toString());
    } catch (IOException e) {
      throw new CrossfadeException(
          "cannot log in as " + Printable.quote(name) + " with " + keytab + ": " + Reasons.of(e),
          e);
    }
  }

  /** Hadoop's RPC client logs in again by itself, and its SPNEGO client does not. */
  static void renew() throws IOException {
    UserGroupInformation user =
        UserGroupInformation.getRealUserOrSelf(UserGroupInformation.getLoginUser());
    if (!UserGroupInformation.isSecurityEnabled() || !user.hasKerberosCredentials()) {
      return;
    }
    Optional<String> failure = Reasons.attempt(user::checkTGTAndReloginFromKeytab);
    if (!hasTicket(user)) {
      // The operator may have run kinit.
      Reasons.attempt(user::reloginFromTicketCache);
    }
    Reasons.require(
        hasTicket(user),
        user.isFromKeytab()
            ? "it gets no new Kerberos ticket with its keytab"
                + failure.map(": "::concat).orElse("")
            : "its Kerberos ticket has expired. Run kinit and resume, or put a keytab and a"
                + " principal into the cluster file");
  }

  private static boolean hasTicket(UserGroupInformation user) {
    Subject subject =
        user.doAs(
            (PrivilegedAction<Subject>) () -> Subject.getSubject(AccessController.getContext()));
    // A login on another thread holds this lock while the subject has no ticket.
    synchronized (subject.getPrivateCredentials()) {
      return subject.getPrivateCredentials(KerberosTicket.class).stream()
          .anyMatch(
              ticket -> ticket.isCurrent() && ticket.getServer().getName().startsWith("krbtgt/"));
    }
  }
}
