package dev.crossfade.it.plugin;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.ExtraServers;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.LinuxExecutorContract;
import dev.crossfade.it.support.MixedNodes;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Map;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.implementation.StubMethod;
import net.bytebuddy.pool.TypePool;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Under the Linux executor, each user's job is staged in a zone whose key is that user's alone. */
@Tag("extended")
class EncryptionZoneIT extends MixedNodes {
  private static final String JOB_XML =
      "<configuration><property><name>crossfade.job.runtime</name><value>hadoop3</value>"
          + "</property></configuration>";

  @Override
  protected void configure() throws IOException {
    ExtraServers.startKms(
        sandbox, Map.of("key.acl.alice.DECRYPT_EEK", "alice", "key.acl.bob.DECRYPT_EEK", "bob"));
    for (Daemon node : List.of(oldNode, newNode)) {
      LinuxExecutorContract.settingsIn(sandbox.directory()).forEach(node::set);
    }
    oldNode.addJar(withoutJava8Cleaner());
  }

  /**
   * Hadoop 2.7 frees an encrypted stream's buffers through a class that only Java 8 has. This
   * leaves them to the garbage collector.
   */
  private Path withoutJava8Cleaner() throws IOException {
    Path common = Hadoops.OLD.home().resolve("share/hadoop/common/hadoop-common-2.7.3.jar");
    try (ClassFileLocator classes =
        new ClassFileLocator.Compound(
            ClassFileLocator.ForJarFile.of(common.toFile()),
            ClassFileLocator.ForClassLoader.ofSystemLoader())) {
      return new ByteBuddy()
          .redefine(
              TypePool.Default.of(classes)
                  .describe("org.apache.hadoop.crypto.CryptoStreamUtils")
                  .resolve(),
              classes)
          .method(named("freeDB"))
          .intercept(StubMethod.INSTANCE)
          .make()
          .toJar(sandbox.directory().resolve("crypto-streams.jar").toFile())
          .toPath();
    }
  }

  @Test
  void eachJobIsReadWithItsOwnUsersKey() throws Exception {
    Map<String, LocalResource> jobs = Map.of("alice", stage("alice"), "bob", stage("bob"));
    assertThatThrownBy(() -> hdfs.open(path("/alice/job.xml")))
        .as("the nodes' user")
        .hasMessageContaining("not authorized to perform [DECRYPT_EEK]");

    for (String user : List.of("alice", "bob", "alice")) {
      for (ScriptedAppMaster application :
          oneOnEachNode(
              () ->
                  new ContainerSpec()
                      .user(user)
                      .resource("job.xml", jobs.get(user))
                      .with(app -> app.setApplicationType("MAPREDUCE")))) {
        application.master().assertRanOn(Hadoops.NEW);
        application.kill();
      }
    }
  }

  private LocalResource stage(String user) throws Exception {
    DistributedFileSystem dfs = (DistributedFileSystem) hdfs;
    await()
        .ignoreExceptions()
        .until(
            () ->
                dfs.getKeyProvider().createKey(user, new KeyProvider.Options(yarn.conf())) != null);
    var zone = hdfs.makeQualified(path("/" + user));
    hdfs.mkdirs(zone);
    hdfs.setOwner(zone, user, null);
    dfs.createEncryptionZone(zone, user);
    var file = zone.suffix("/job.xml");
    Configuration own = new Configuration(yarn.conf());
    own.set("dfs.client.context", user);
    UserGroupInformation.createRemoteUser(user)
        .doAs(
            (PrivilegedExceptionAction<Void>)
                () -> {
                  try (FileSystem files = FileSystem.newInstance(own);
                      OutputStream out = files.create(file)) {
                    out.write(JOB_XML.getBytes(UTF_8));
                  }
                  return null;
                });
    return yarn.resourceAt(file.toUri(), LocalResourceType.FILE);
  }
}
