package dev.crossfade.patch.interop.hftp;

import java.io.IOException;
import javax.servlet.ServletContext;
import javax.servlet.http.HttpServletRequest;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.common.JspHelper;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;

/** Tells who makes an HFTP request, and admits nobody whom Hadoop 2 or WebHDFS would refuse. */
final class HftpCallers {
  static final String TOKEN = "delegation";
  private static final String HOST_RULES = "dfs.web.authentication.host.allow.rules";

  private HftpCallers() {}

  /** Without Kerberos, Hadoop ignores a token. */
  static boolean showsToken(HttpServletRequest request) {
    return UserGroupInformation.isSecurityEnabled() && request.getParameter(TOKEN) != null;
  }

  static UserGroupInformation of(HttpServletRequest request, ServletContext context)
      throws IOException {
    Configuration conf = confOf(context);
    if (!conf.getTrimmed(HOST_RULES, "").isEmpty()) {
      throw new AccessControlException(
          "HFTP is off, as " + HOST_RULES + " would not apply to it. Use webhdfs instead");
    }
    // Hadoop 3's web filter takes any name on trust, unless it is told to use Kerberos as well.
    if (UserGroupInformation.isSecurityEnabled()
        && !showsToken(request)
        && !String.valueOf(request.getAuthType()).endsWith("kerberos")) {
      throw new AccessControlException(
          "HFTP needs a Kerberos login. Set hadoop.http.authentication.type to kerberos");
    }
    return JspHelper.getUGI(context, request, conf);
  }

  static Configuration confOf(ServletContext context) {
    return (Configuration) context.getAttribute(JspHelper.CURRENT_CONF);
  }
}
