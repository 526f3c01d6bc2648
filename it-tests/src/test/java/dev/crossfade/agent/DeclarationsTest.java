package dev.crossfade.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeclarationsTest {
  private static final Path MANUAL = Path.of("../docs/patches.md");

  @Test
  void theManualListsEachPatchAsItIsDeclared() throws IOException {
    String page = PatchTables.renewedIn(Files.readString(MANUAL));
    if (Boolean.getBoolean("renew")) {
      Files.writeString(MANUAL, page);
    }

    assertThat(Files.readString(MANUAL)).as("run with -Drenew=true").isEqualTo(page);
    for (Patch patch : Patches.ALL) {
      assertThat(page).containsOnlyOnce("\n| `" + patch.id() + "` |");
      assertThat(PatchTables.symptomIn(page, patch))
          .as("the symptom of %s", patch.id())
          .endsWith(".");
    }
  }

  @Test
  void eachPatchLiesInThePackageOfItsGroup() {
    for (Patch patch : Patches.ALL) {
      assertThat(patch.getClass().getPackageName())
          .as(patch.id())
          .startsWith(PatchList.PACKAGE + patch.group() + ".");
    }
  }

  @Test
  void eachPatchClassIsRegisteredUnderAnIdOfItsOwn() throws IOException {
    assertThat(Patches.ALL.stream().map(patch -> patch.getClass().getSimpleName() + ".java"))
        .containsExactlyInAnyOrderElementsOf(
            patchSources().stream().filter(name -> name.endsWith("Patch.java")).toList());
  }

  /** A helper's copy in a patched class is named after its class, without the package. */
  @Test
  void noTwoClassesOfThePatchesShareAName() throws IOException {
    assertThat(patchSources()).doesNotHaveDuplicates();
  }

  private static List<String> patchSources() throws IOException {
    List<String> names = new ArrayList<>();
    for (String module : List.of("compat-patches", "hive-shim-fix")) {
      try (Stream<Path> files =
          Files.walk(Path.of("..", module, "src/main/java/dev/crossfade/patch"))) {
        files.map(file -> file.getFileName().toString()).forEach(names::add);
      }
    }
    names.removeIf(name -> !name.endsWith(".java") || name.equals("package-info.java"));
    return names;
  }

  @Test
  void noPatchDependsOnOneThatMayBeMissingWhereItIsNot() {
    for (Patch patch : Patches.ALL) {
      for (String id : patch.declaration().dependencies) {
        assertThat(Patches.withId(id).group())
            .as("%s, for %s", id, patch.id())
            .isLessThanOrEqualTo(patch.group());
      }
    }
  }

  @Test
  void turningAPatchOffTakesThoseThatDependOnIt() {
    assertThat(AgentOptions.parse("off=fsimage").turnedOff())
        .contains("fsimage", "namenode-layout", "datanode-layout")
        .doesNotContain("edits", "acl");
  }

  @Test
  void aGroupStandsForItsPatches() {
    assertThat(AgentOptions.parse("off=formats").turnedOff())
        .contains("fsimage", "nm-state", "rm-state")
        .doesNotContain("acl", "job-xml");
  }

  @ParameterizedTest
  @ValueSource(strings = {"off=acl,inotify,accept=3.6", " accept=3.6, off=inotify+acl "})
  void theOptionsComeInEitherOrder(String argument) {
    AgentOptions options = AgentOptions.parse(argument);

    assertThat(options.turnedOff()).containsExactly("acl", "inotify");
    assertThat(options.accepts("3.6")).isTrue();
    assertThat(options.accepts("3.7")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"accept=", "accept=all", "accept=3", "accept=3.6.0", "accept=3.6,3.7"})
  void aReleaseLineIsAcceptedOnlyByItsName(String argument) {
    assertThatThrownBy(() -> AgentOptions.parse(argument))
        .hasMessageContaining("accept takes one release line");
  }
}
