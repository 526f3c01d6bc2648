package dev.crossfade.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.crossfade.it.support.Modules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Which package of the main code may use which. */
class LayoutTest {
  private static JavaClasses classes;

  @BeforeAll
  static void importEachModule() throws IOException {
    List<Path> directories =
        Pattern.compile("<module>(.+)</module>")
            .matcher(Files.readString(Path.of("../pom.xml")))
            .results()
            .map(module -> module.group(1))
            .filter(module -> Files.isDirectory(Path.of("..", module, "src/main/java/dev")))
            .map(Modules::classesOf)
            .toList();
    // The rules need only the names of Hadoop's classes.
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter().withImportOption(LayoutTest::hasSource).importPaths(directories);
  }

  /** A build may leave the class file of a source that has moved. */
  private static boolean hasSource(Location type) {
    String file = Path.of(type.asURI()).toString();
    return Files.exists(
        Path.of(file.replaceFirst("/target/[^/]+/(dev/[^$.]+)[^/]*$", "/src/main/java/$1.java")));
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.crossfade.(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void eachPartUsesOnlyThoseBeneathIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("selector")
        .definedBy("dev.crossfade.selector..", "dev.crossfade.client..")
        .layer("plugin")
        .definedBy("dev.crossfade.yarn..")
        .layer("patches")
        .definedBy("dev.crossfade.agent..", "dev.crossfade.patch..")
        .layer("cluster")
        .definedBy("dev.crossfade.cluster..")
        .layer("sandbox")
        .definedBy("dev.crossfade.sandbox..")
        .layer("capabilities")
        .definedBy(
            "dev.crossfade.roll..",
            "dev.crossfade.checks..",
            "dev.crossfade.jobs..",
            "dev.crossfade.compare..")
        .layer("cli")
        .definedBy("dev.crossfade.cli..")
        .whereLayer("selector")
        .mayNotAccessAnyLayer()
        .whereLayer("plugin")
        .mayOnlyAccessLayers("selector")
        .whereLayer("patches")
        .mayOnlyAccessLayers("selector")
        .whereLayer("cluster")
        .mayOnlyAccessLayers("selector")
        .whereLayer("sandbox")
        .mayOnlyAccessLayers("selector", "cluster")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(classes);
  }

  @Test
  void onlyTheCommandLineUsesPicocli() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.crossfade.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("picocli..")
        .check(classes);
  }

  @Test
  void onlyTheRehearsalUsesTheSandbox() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.crossfade.sandbox..", "dev.crossfade.*.rehearsal..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.crossfade.sandbox..")
        .check(classes);
  }
}
