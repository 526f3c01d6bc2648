package dev.crossfade.it.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.it.support.SandboxArchives;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.apache.hadoop.util.VersionInfo;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sandbox's JVMs start from an archive, and find their classes and files as without one. */
@NoCluster
class ClassArchiveIT {
  private static final String CLASS = "org/apache/hadoop/util/VersionInfo.class";

  @TempDir Path directory;
  @TempDir Path added;

  @BeforeAll
  static void awaitArchives() {
    SandboxArchives.awaitCreation();
  }

  @Test
  void addedEntriesStillComeBeforeHadoops() throws IOException {
    Files.createFile(added.resolve("core-default.xml"));

    assertThat(run())
        .contains("VersionInfo source: shared objects file")
        .containsPattern("\n\\[file:" + added + "/core-default.xml, jar:[^,]*]\n");
  }

  @Test
  void anAddedClassStillReplacesHadoops() throws IOException {
    Files.createDirectories(added.resolve(CLASS).getParent());
    try (InputStream in = VersionInfo.class.getResourceAsStream("/" + CLASS)) {
      Files.copy(in, added.resolve(CLASS));
    }

    assertThat(run()).contains("VersionInfo source: file:" + added);
  }

  private String run() throws IOException {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      Client client = sandbox.client(Hadoops.NEW).addJavaOption("-verbose:class");
      client.addJar(added).addJar(OwnJars.jarOf(Program.class));
      return client.run(Program.class.getName()).succeed();
    }
  }

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws IOException {
      ClassLoader loader = VersionInfo.class.getClassLoader();
      System.out.print(Collections.list(loader.getResources("core-default.xml")) + "\n");
    }
  }
}
