package dev.crossfade.it.clients;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.client.RuntimeRequest;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.MixedNodes;
import dev.crossfade.it.support.ScriptedAppMaster;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The library as a job's author gets it: installed, and used by a project outside this build. */
@Tag("extended")
class LibraryIT extends MixedNodes {
  private static final String RUN_JAR = "org.apache.hadoop.util.RunJar";

  private LocalRepository repository;
  private Path jobJar;

  @Override
  protected void configure() throws IOException {
    sandbox.first(Role.NAME_NODE).javaOptions(Hadoops.AGENT);
    // Where a client reads the counters of a finished job.
    sandbox.add(Role.HISTORY_SERVER, Hadoops.NEW);
    repository = new LocalRepository(sandbox.directory().resolve("maven"));
    repository.installLibrary();
    jobJar = repository.build("examples/word-count").resolve("word-count.jar");
  }

  @Test
  void itComesWithSourcesAndJavadocAndPullsInNothing() throws IOException {
    assertThat(namesIn(repository.library("-sources")))
        .contains("dev/crossfade/client/RuntimeRequest.java");
    assertThat(namesIn(repository.library("-javadoc")))
        .contains("dev/crossfade/client/CurrentRuntime.html")
        .noneMatch(name -> name.contains("selector/"));
    // The example shades in all that Maven would put on its class path.
    assertThat(namesIn(jobJar))
        .filteredOn(name -> name.endsWith(".class"))
        .contains("dev/crossfade/client/RuntimeRequest.class")
        .allMatch(name -> name.matches("(dev/crossfade|com/example)/.*"));
  }

  private static List<String> namesIn(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }

  @ParameterizedTest
  @CsvSource({"2.7.3, hadoop3, 3.3.6", "3.4.1, hadoop2, 2.7.3"})
  void theExampleRunsWhereItAsksAndTheAuditLogShowsThat(
      String client, String runtime, String version) throws Exception {
    String directory = "/" + runtime;
    try (OutputStream out = hdfs.create(path(directory + "/in"))) {
      out.write("to be or not to be\n".getBytes(UTF_8));
    }

    String output =
        sandbox
            .client(Hadoops.release(client))
            .run(RUN_JAR, jobJar.toString(), runtime, directory + "/in", directory + "/out")
            .succeed();

    assertThat(output).contains(runtime + ", Hadoop " + version + "=1");
    assertThat(hdfs.open(path(directory + "/out/part-r-00000")))
        .hasContent("be\t2\nnot\t1\nor\t1\nto\t2");
    assertThat(nameNode.log().lines())
        .filteredOn(line -> line.contains("\tsrc=" + directory + "/out/_temporary"))
        .isNotEmpty()
        .allMatch(line -> line.endsWith("\tversion=" + version));
  }

  @Test
  void anApplicationOfAnyFrameworkGetsWhatItAsks() throws Exception {
    ScriptedAppMaster application =
        yarn.submit(new ContainerSpec().with(RuntimeRequest.of("hadoop3")::setOnApplication));

    assertThat(application.master().logLine()).contains("hadoop3", "3.3.6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "2.10.2", "3.3.6", "3.4.1", "3.5.0"})
  void aConfigurationNeedsNeitherMapReduceNorYarn(String version) throws Exception {
    List<Path> jars = new ArrayList<>(Java.jarsOf(Hadoops.release(version).home()));
    jars.removeIf(jar -> jar.getFileName().toString().matches("hadoop-(yarn|mapreduce).*"));
    jars.add(repository.library(""));

    assertThat(Java.run(jars, ConfigurationOnly.class.getName()).succeed())
        .isEqualTo("hadoop3 Optional.empty " + version + " " + version.charAt(0));
  }
}
