package dev.crossfade.it.secured;

import dev.crossfade.it.support.Kerberos;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.ConverterUtils;

/** Runs on any Hadoop from 2.7 on. */
public final class StockDelegations implements Delegations {
  private static final String RENEWER = "yarn";

  @Override
  public String issueForHdfs() throws IOException {
    return Login.as("alice").getDelegationToken(RENEWER).encodeToUrlString();
  }

  @Override
  public String issueForYarn() throws IOException {
    Configuration conf = Login.as("alice").getConf();
    try (YarnClient yarn = StockYarnUser.connect(conf)) {
      return ConverterUtils.convertFromYarn(
              yarn.getRMDelegationToken(new Text(RENEWER)),
              ClientRMProxy.getRMDelegationTokenService(conf))
          .encodeToUrlString();
    } catch (YarnException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void useAndRenew(String text) throws IOException {
    Token<?> token = new Token<>();
    token.decodeFromUrlString(text);
    Configuration conf = Login.as(Kerberos.YARN).getConf();
    UserGroupInformation bearer = UserGroupInformation.createRemoteUser("alice");
    bearer.addToken(token);
    try {
      bearer.doAs((PrivilegedExceptionAction<Object>) () -> call(token, conf));
      token.renew(conf);
    } catch (InterruptedException e) {
      throw new InterruptedIOException(e.toString());
    }
  }

  private static Object call(Token<?> token, Configuration conf) throws IOException, YarnException {
    if (token.getKind().toString().startsWith("HDFS")) {
      return FileSystem.get(conf).getFileStatus(new Path("/"));
    }
    try (YarnClient yarn = StockYarnUser.connect(conf)) {
      return yarn.getApplications();
    }
  }
}
