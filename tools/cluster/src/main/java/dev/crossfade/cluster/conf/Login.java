package dev.crossfade.cluster.conf;

import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import org.apache.hadoop.security.UserGroupInformation;

/** The identity of whoever runs the command. */
public final class Login {
  private Login() {}

  /** Hadoop would only say that the client "cannot authenticate via:[TOKEN, KERBEROS]". */
  public static void require() throws IOException {
    UserGroupInformation user = UserGroupInformation.getLoginUser();
    UserGroupInformation real = user.getRealUser() == null ? user : user.getRealUser();
    if (UserGroupInformation.isSecurityEnabled()
        && !real.hasKerberosCredentials()
        && user.getTokens().isEmpty()) {
      throw new CrossfadeException(
          "the cluster uses Kerberos, and there is no valid ticket in a file cache. Run kinit");
    }
  }
}
