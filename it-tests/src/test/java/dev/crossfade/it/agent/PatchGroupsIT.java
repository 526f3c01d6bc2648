package dev.crossfade.it.agent;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.programs.LoadClasses;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real NameNode does when a patch of each group does not fit, or is turned off. */
@NoCluster
class PatchGroupsIT {
  private static final String CONFIGURATION = "org.apache.hadoop.conf.Configuration";
  private static final String NAME_NODE = "org.apache.hadoop.hdfs.server.namenode.";

  @TempDir private Path directory;

  @Test
  void withoutAFormatPatchsClassItStopsBeforeItWritesAndIsNotToldToTurnThatOff() throws Exception {
    String saver = NAME_NODE + "FSImageFormatPBINode$Saver";
    Path home = vendorsBuild(Hadoops.NEW, "hadoop-hdfs", fileOf(saver), text -> null);

    assertThat(refusalOf(home, ""))
        .contains("fsimage (there is no class " + saver + ")")
        .contains("namenode-layout (it depends on fsimage)")
        .doesNotContain("off=");
  }

  @Test
  void aFormatPatchCanBeTurnedOffOnlyAfterTheCommit() throws Exception {
    Path home = Hadoops.NEW.home();
    assertThat(refusalOf(home, "=off=fsimage")).contains("cannot be turned off before the commit");

    Files.writeString(
        directory.resolve("core-site.xml"),
        """
        <configuration>
          <property><name>line</name><value>3</value></property>
          <property><name>crossfade.formats</name><value> hadoop${line} </value></property>
        </configuration>
        """);
    assertThat(formats(home, "=off=fsimage")).containsPattern("off: .*fsimage.*namenode-layout");
  }

  @Test
  @Tag("extended")
  void anUntestedReleaseLineMustBeAcceptedByName() throws Exception {
    Path home =
        vendorsBuild(
            Hadoops.NEW,
            "hadoop-common",
            "common-version-info.properties",
            text -> text.replace("version=3.3.6", "version=3.9.1"));

    assertThat(refusalOf(home, "=accept=3.8")).contains("this is 3.9.1", "accept=3.9");
    assertThat(formats(home, "=accept=3.9")).containsPattern("applied: [^;]*fsimage");

    // Such a Hadoop in a plugin's class loader must not stop the daemon.
    Java.run(
            Java.jarsOf(Hadoops.NEW.home()),
            AGENT,
            "-Dproc_namenode",
            "-Disolated=" + Java.join(Java.jarsOf(home)),
            LoadClasses.class.getName(),
            CONFIGURATION)
        .succeed();

    assertThat(Cli.run("patches", "--home", home.toString()).exitCode()).isOne();
    assertThat(Cli.run("patches", "--home", home.toString(), "--accept", "3.9").succeed())
        .containsPattern("fsimage +applied");
  }

  @Test
  void anInteropPatchThatDoesNotFitStopsADaemonAndShowsEverywhereElse() throws Exception {
    Path home =
        vendorsBuild(
            Hadoops.OLD,
            "hadoop-common",
            fileOf(CONFIGURATION),
            text -> text.replace("\7getLong", "\7getHuge"));
    String reason = CONFIGURATION + " has no method getLong(String,long)";

    assertThat(refusalOf(home, "")).contains(reason).endsWith("with =off=time-units\n");

    Cli client =
        Java.run(Java.jarsOf(home), AGENT, "-Djmx", LoadClasses.class.getName(), CONFIGURATION);
    assertThat(client.succeed()).contains("Failed[time-units]");
    assertThat(client.err()).contains("failed: time-units (" + reason);

    Cli wrapped =
        Java.run(
            Java.jarsOf(home),
            AGENT,
            "-Dproc_namenode",
            LoadClasses.class.getName(),
            CONFIGURATION);
    assertThat(wrapped.exitCode()).as("a daemon with a main class of the site's").isOne();

    Cli offline = Cli.run("patches", "--home", home.toString());
    assertThat(offline.exitCode()).isOne();
    assertThat(offline.out()).containsPattern("time-units +failed +" + Pattern.quote(reason));
    assertThat(Cli.run("patches", "--home", home.toString(), "--off", "time-units").succeed())
        .containsPattern("time-units +off");
  }

  @Test
  @Tag("extended")
  void anExtraThatDoesNotFitGivesAWarning() throws Exception {
    Path home =
        vendorsBuild(
            Hadoops.NEW,
            "hadoop-common",
            fileOf("org.apache.hadoop.security.Groups"),
            text -> text.replace("parseStaticMapping", "parseVendorMapping"));

    assertThat(formats(home, "")).contains("warning: the patch group-check does not fit");

    Cli offline = Cli.run("patches", "--home", home.toString());
    assertThat(offline.succeed()).containsPattern("group-check +failed .*parseStaticMapping");
    assertThat(offline.err()).contains("Warning: group-check");
  }

  private String refusalOf(Path home, String options) throws Exception {
    Cli run = format(home, options);
    assertThat(run.exitCode()).isOne();
    assertThat(directory.resolve("dfs")).doesNotExist();
    return run.err();
  }

  private String formats(Path home, String options) throws Exception {
    Cli run = format(home, options);
    run.succeed();
    assertThat(directory.resolve("dfs/name/current/VERSION")).exists();
    return run.err();
  }

  /** The quickest way to have a NameNode write its storage. It opens no port. */
  private Cli format(Path home, String options) throws Exception {
    List<Path> classPath = new ArrayList<>(Java.jarsOf(home));
    classPath.add(0, directory);
    return Java.run(
        classPath,
        AGENT + options,
        "-Dhadoop.tmp.dir=" + directory,
        NAME_NODE + "NameNode",
        "-format");
  }

  private static String fileOf(String type) {
    return type.replace('.', '/') + ".class";
  }

  /** A home in which one file of a jar differs, or is missing if the change returns null. */
  private Path vendorsBuild(
      Distribution hadoop, String artifact, String file, UnaryOperator<String> change)
      throws IOException {
    Path home = Hadoops.splitCopy(hadoop, directory.resolve("vendor"));
    Path jar =
        Java.jarsOf(home).stream()
            .filter(path -> path.endsWith(artifact + "-" + hadoop.version() + ".jar"))
            .findFirst()
            .orElseThrow();
    byte[] content = Files.readAllBytes(jar);
    Files.delete(jar);
    try (FileSystem zip = FileSystems.newFileSystem(Files.write(jar, content))) {
      String changed = change.apply(Files.readString(zip.getPath(file), ISO_8859_1));
      Files.delete(zip.getPath(file));
      if (changed != null) {
        Files.writeString(zip.getPath(file), changed, ISO_8859_1);
      }
    }
    return home;
  }
}
