package dev.crossfade.agent;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.it.hive.HiveRelease;
import dev.crossfade.it.hive.Tez;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.member.MethodReturn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Weaves every patch into a release of each supported line, and has the JVM verify the result. */
@Isolated("Closing a URLClassLoader closes the cached jar files that other loaders are reading")
class WeavingTest {
  static final List<String> RELEASES = List.of("2.7.3", "2.10.2", "3.3.6", "3.4.1", "3.5.0");

  @Test
  void eachSupportedLineHasAReleaseHere() {
    assertThat(RELEASES).map(WeavingTest::lineOf).containsExactly(ReleaseLine.values());
  }

  @ParameterizedTest
  @FieldSource("RELEASES")
  void eachPatchAppliesWhereItIsDeclaredTo(String version) throws Exception {
    Map<String, String> outcomes = weaveAndVerify(jarsOf(version), Patches.ALL);

    assertThat(outcomes).isEqualTo(PatchedClasses.declaredOutcomes(version));
  }

  @ParameterizedTest
  @FieldSource("RELEASES")
  void besideAnOldHiveSoDoThePatchesForHive(String version) throws Exception {
    List<Patch> patches =
        Patches.ALL.stream().filter(patch -> patch.id().startsWith("hive-")).toList();
    List<Path> jars =
        Stream.of(jarsOf(version), HiveRelease.of("1.2.1").jars(), Tez.JARS)
            .flatMap(List::stream)
            .toList();

    Map<String, String> outcomes = weaveAndVerify(jars, patches);

    assertThat(patches).isNotEmpty();
    for (Patch patch : patches) {
      boolean declared = patch.declaration().lines.contains(lineOf(version));
      assertThat(outcomes).containsEntry(patch.id(), declared ? "applied" : "not needed");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6"})
  void aClassPathWithoutHdfsOrYarnIsPatched(String version) throws Exception {
    List<Path> common =
        jarsOf(version).stream().filter(jar -> jar.toString().contains("/hadoop/common/")).toList();

    assertThat(weaveAndVerify(common, Patches.ALL))
        .containsValue("applied")
        .doesNotContainValue("failed");
  }

  @Test
  void aMethodThatIsNeverCalledIsVerifiedToo() {
    byte[] bytes =
        new ByteBuddy()
            .subclass(Object.class)
            .name("Invalid")
            .defineMethod("answer", int.class)
            .intercept(new Implementation.Simple(MethodReturn.VOID))
            .make()
            .getBytes();

    assertThatThrownBy(() -> verify(new URLClassLoader(new URL[0]), Map.of("Invalid", bytes)))
        .isInstanceOf(VerifyError.class);
  }

  private static ReleaseLine lineOf(String version) {
    return ReleaseLine.of(version).orElseThrow();
  }

  private static List<Path> jarsOf(String version) {
    return Java.jarsOf(Hadoops.release(version).home());
  }

  /** Returns each patch's outcome, by its id. */
  private static Map<String, String> weaveAndVerify(List<Path> jars, List<Patch> patches)
      throws IOException, ClassNotFoundException {
    try (URLClassLoader stock = PatchPlan.loaderOf(jars)) {
      PatchPlan plan = new PatchPlan(stock, ProcessType.CLIENT, AgentOptions.NONE, patches);
      List<WovenClass> woven = plan.weaveAll();
      assertThat(plan.failures()).isEmpty();
      assertThat(plan.results().warnings()).isEmpty();
      verify(
          stock,
          woven.stream().collect(toMap(type -> type.type.replace('/', '.'), type -> type.bytes)));
      return plan.results().outcomes().entrySet().stream()
          .collect(toMap(Map.Entry::getKey, patch -> patch.getValue().toString()));
    }
  }

  /** Loads the same jars with these classes in place of their own. */
  private static void verify(URLClassLoader stock, Map<String, byte[]> classes)
      throws IOException, ClassNotFoundException {
    try (URLClassLoader patched =
        new URLClassLoader(stock.getURLs(), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            return bytes == null
                ? super.findClass(name)
                : defineClass(name, bytes, 0, bytes.length);
          }
        }) {
      for (String name : classes.keySet()) {
        // Listing a class's members links it, and linking verifies it.
        Field[] fields = Class.forName(name, false, patched).getDeclaredFields();
        assertThat(Arrays.stream(fields).map(Field::getName))
            .as(name)
            .contains(PatchedClasses.MARK);
      }
    }
  }
}
