package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.conf.SiteXml;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Doctor's rules on who may call the daemons, against a secured cluster. */
@Tag("extended")
class DoctorAccessIT {
  @Test
  void aSuperuserOnlyByShortNameAndAnAclWithoutYarnAreFound(@TempDir Path directory)
      throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory);
        Kerberos kerberos = new Kerberos(sandbox)) {
      // So alice is what hdfs@REALM is to daemons that log in as hdfs/HOST@REALM.
      sandbox
          .set("hadoop.security.auth_to_local", "RULE:[1:$1](alice)s/.*/hdfs/\nDEFAULT")
          .set("hadoop.user.group.static.mapping.overrides", "hdfs=;yarn=hadoop;bob=supergroup")
          .set("dfs.cluster.administrators", " supergroup");
      sandbox.add(Role.NAME_NODE, Hadoops.OLD);
      Daemon dataNode = sandbox.add(Role.DATA_NODE, Hadoops.NEW).javaOptions(Hadoops.AGENT);
      sandbox.add(Role.RESOURCE_MANAGER, Hadoops.OLD);
      sandbox.add(Role.NODE_MANAGER, Hadoops.OLD);
      sandbox.start();

      assertThat(triggerBlockReport("alice", dataNode, sandbox, kerberos))
          .contains("AccessControlException");
      assertThat(doctor("alice", "alice,bob staff", sandbox, kerberos))
          .contains("ERROR superuser", "Add hdfs to the group supergroup")
          .contains("ERROR image-access", "dfs.cluster.administrators=hdfs supergroup")
          .contains("ERROR service-acl", "add yarn to security.applicationclient.protocol.acl");

      assertThat(triggerBlockReport("bob", dataNode, sandbox, kerberos))
          .contains("exit 0", "Triggering a full block report");
      assertThat(doctor("bob", " hadoop", sandbox, kerberos))
          .contains("1 x DataNode")
          .doesNotContain("ERROR superuser", "image-access", "service-acl", "groups of");
    }
  }

  private static String triggerBlockReport(
      String user, Daemon dataNode, Sandbox sandbox, Kerberos kerberos) throws Exception {
    kerberos.kinit(user, sandbox.directory().resolve(Client.TICKET_CACHE));
    JavaProcess admin =
        sandbox
            .client(Hadoops.NEW)
            .run(
                "org.apache.hadoop.hdfs.tools.DFSAdmin",
                "-triggerBlockReport",
                dataNode.setting("dfs.datanode.ipc.address"));
    return "exit " + admin.exitCode() + ": " + admin.output();
  }

  private static String doctor(String user, String acl, Sandbox sandbox, Kerberos kerberos)
      throws Exception {
    SiteFiles.writeFile(
        sandbox.confDirectory().resolve("hadoop-policy.xml"),
        SiteXml.of(Map.of("security.applicationclient.protocol.acl", acl)));
    return kerberos
        .crossfade(
            user,
            "doctor",
            "--conf=" + sandbox.confDirectory(),
            "--home=" + Hadoops.OLD.home(),
            "--home=" + Hadoops.NEW.home(),
            "--ignore=daemon-start",
            "-Dhadoop.security.authorization=true")
        .out();
  }
}
