package dev.crossfade.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.SubmittedJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An empty local Maven repository, with builds of copies of this project's sources into it. */
public final class LocalRepository {
  private static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

  /** The user's repository serves releases, to save downloads. It is never written. */
  private static final String SETTINGS =
      """
      <settings><profiles><profile>
        <id>cache</id><activation><activeByDefault>true</activeByDefault></activation>
        <repositories><repository>%1$s</repository></repositories>
        <pluginRepositories><pluginRepository>%1$s</pluginRepository></pluginRepositories>
      </profile></profiles></settings>
      """
          .formatted(
              "<id>cache</id><url>"
                  + Path.of(System.getProperty("user.home"), ".m2/repository").toUri()
                  + "</url><releases><checksumPolicy>ignore</checksumPolicy></releases>"
                  + "<snapshots><enabled>false</enabled></snapshots>");

  private final Path directory;

  public LocalRepository(Path directory) throws IOException {
    this.directory = Files.createDirectories(directory);
    Files.writeString(directory.resolve("settings.xml"), SETTINGS);
  }

  /** As the manual says, but without the tests and style checks, which this build has run. */
  public void installLibrary() throws IOException {
    maven(
        copy("", "(.*/)?pom\\.xml|\\.mvn/.*|runtime-selector/src/main/.*"),
        "-pl=runtime-selector",
        "-am",
        "-Dmaven.test.skip",
        "-Dspotless.check.skip",
        "-Dcheckstyle.skip",
        "install");
  }

  /** Builds a directory of the project by itself, and returns its target directory. */
  public Path build(String project) throws IOException {
    Path copy = copy(project, "pom\\.xml|src/.*");
    maven(copy, "package");
    return copy.resolve("target");
  }

  /** An installed jar of the library. The suffix is empty, or a classifier after a dash. */
  public Path library(String suffix) {
    String version = Hadoops.DISTRIBUTION.getFileName().toString().replace("crossfade-", "");
    return directory.resolve(
        "repository/dev/crossfade/runtime-selector/%1$s/runtime-selector-%1$s%2$s.jar"
            .formatted(version, suffix));
  }

  private Path copy(String project, String wanted) throws IOException {
    Path from = PROJECT.resolve(project);
    Path to = Files.createTempDirectory(directory, "project");
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.map(from::relativize).toList()) {
        if (file.toString().matches(wanted) && Files.isRegularFile(from.resolve(file))) {
          Files.createDirectories(to.resolve(file).getParent());
          Files.copy(from.resolve(file), to.resolve(file));
        }
      }
    }
    return to;
  }

  private void maven(Path project, String... arguments) throws IOException {
    ProcessBuilder maven =
        new ProcessBuilder(
            SubmittedJob.options(
                List.of("mvn", "-B", "-ntp", "-s", directory.resolve("settings.xml")),
                "-Dmaven.repo.local=" + directory.resolve("repository"),
                List.of(arguments)));
    maven.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    maven.environment().remove("MAVEN_PROJECTBASEDIR");
    Path log = project.resolve("maven.log");
    maven.directory(project.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    assertThat(maven.start().onExit().join().exitValue()).as(Files.readString(log)).isZero();
  }
}
