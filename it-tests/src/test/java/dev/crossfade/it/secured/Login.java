package dev.crossfade.it.secured;

import dev.crossfade.it.support.Kerberos;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Logs a client's JVM in. Each login has its own connections, so none has outlived a daemon. */
final class Login {
  private Login() {}

  static Configuration conf() {
    HdfsConfiguration.init();
    Configuration conf = new YarnConfiguration();
    // Every read then makes its own handshake, and one that fails ends soon.
    conf.setInt("dfs.client.socketcache.capacity", 0);
    conf.setInt("dfs.client.retry.window.base", 10);
    conf.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 20);
    conf.setInt("dfs.client.block.write.locateFollowingBlock.retries", 12);
    return conf;
  }

  static DistributedFileSystem as(String principal) throws IOException {
    Configuration conf = conf();
    UserGroupInformation.loginUserFromKeytab(principal, conf.get(Kerberos.KEYTAB));
    return (DistributedFileSystem) FileSystem.get(conf);
  }
}
