package dev.crossfade.it.checks;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.checks.doctor.Doctor;
import dev.crossfade.checks.doctor.Finding;
import dev.crossfade.checks.doctor.Findings;
import dev.crossfade.checks.doctor.Site;
import dev.crossfade.checks.doctor.Upgrade;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Modules;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For tests that put a fault into a configuration directory in which doctor finds nothing. */
public abstract class CorrectSite {
  protected static final Path PLUGIN_JAR =
      Modules.jarOf("yarn-nm-plugin", "crossfade-nodemanager.jar");
  private static final Path AGENT_JAR = Modules.jarOf("compat-patches", "crossfade-agent.jar");
  private static final Upgrade MAIN_PAIR = upgrade(Hadoops.OLD.home(), Hadoops.NEW.home());

  @TempDir protected Path directory;
  protected Upgrade upgrade = MAIN_PAIR;
  protected final Map<String, String> properties = new LinkedHashMap<>(SiteFiles.PINNED);
  protected Path conf;

  protected static Upgrade upgrade(Path older, Path newer) {
    return new Upgrade(HadoopHome.at(older), HadoopHome.at(newer));
  }

  @BeforeEach
  protected void writeACorrectSite() throws IOException {
    conf = directory.resolve("conf");
    properties.putAll(Hadoops.PLUGIN.settings());
    set(
        """
        fs.defaultFS=hdfs://main
        dfs.nameservices=main
        dfs.ha.namenodes.main=a,b
        dfs.namenode.http-address.main.a=localhost:1
        dfs.namenode.http-address.main.b=localhost:2
        dfs.namenode.shared.edits.dir=qjournal://localhost:3/main
        dfs.ha.fencing.methods=shell(true)
        dfs.client.failover.proxy.provider.main=Provider
        yarn.nodemanager.address=0.0.0.0:45454
        yarn.nodemanager.recovery.enabled=true
        yarn.nodemanager.recovery.dir=/var/lib/yarn
        yarn.resourcemanager.ha.enabled=true
        yarn.resourcemanager.recovery.enabled=true
        yarn.resourcemanager.store.class=org.apache.hadoop.yarn.server.resourcemanager.recovery.ZKRMStateStore
        """);
    SiteFiles.writeScripts(conf, PLUGIN_JAR, AGENT_JAR);
  }

  protected void set(String changes) throws IOException {
    properties.putAll(SiteFiles.properties(changes));
    SiteFiles.write(conf, properties);
  }

  protected Path program(String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.setPosixFilePermissions(
        Files.writeString(file, text), PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  protected void append(String file, String line) throws IOException {
    Files.writeString(conf.resolve(file), line + "\n", CREATE, APPEND);
  }

  protected Doctor doctor(Path newConf) throws IOException {
    return new Doctor(
        new Site(upgrade, ConfDirectory.at(conf), ConfDirectory.at(newConf), Map.of()), PLUGIN_JAR);
  }

  protected Findings examine(Path newConf) throws IOException {
    Doctor doctor = doctor(newConf);
    doctor.examineFiles();
    return doctor.findings();
  }

  /** Asserts that all findings have this id, and returns them. */
  protected List<Finding> assertOnly(String id, String... words) throws IOException {
    List<Finding> found = examine(conf).all();
    assertThat(found).as(id).isNotEmpty().allMatch(finding -> finding.id().toString().equals(id));
    assertThat(words).allMatch(found.toString()::contains, found.toString());
    return found;
  }
}
