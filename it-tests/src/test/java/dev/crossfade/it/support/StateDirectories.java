package dev.crossfade.it.support;

import static dev.crossfade.it.support.Hadoops.path;

import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.state.StateDirectory;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;

/** State directories on a sandbox's HDFS, as its users see them. */
public record StateDirectories(Sandbox sandbox) {
  public StateDirectory as(String user, String directory) throws Exception {
    Configuration conf = WordCountRun.confOf(sandbox);
    conf.set("crossfade.state-dir", directory);
    return UserGroupInformation.createRemoteUser(user)
        .doAs((PrivilegedExceptionAction<StateDirectory>) () -> new StateDirectory(conf));
  }

  /** Makes one as the manual says, and returns it as the NodeManagers see it. */
  public StateDirectory ownedByYarn(String directory) throws Exception {
    FileSystem hdfs = FileSystem.get(WordCountRun.confOf(sandbox));
    hdfs.mkdirs(path(directory));
    hdfs.setOwner(path(directory), "yarn", "hadoop");
    StateDirectory state = as("yarn", directory);
    state.prepare("yarn");
    return state;
  }
}
