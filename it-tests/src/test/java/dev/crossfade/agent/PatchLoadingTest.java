package dev.crossfade.agent;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A NodeManager loads the patches apart from Hadoop, and does not start if one cannot load. */
class PatchLoadingTest {
  @Test
  void eachPatchClassIsVerifiedWithoutHadoop() throws IOException {
    URL[] modules =
        Stream.concat(Patches.ALL.stream(), Stream.of(ReleaseLine.V3_3))
            .map(each -> each.getClass().getProtectionDomain().getCodeSource().getLocation())
            .distinct()
            .toArray(URL[]::new);
    try (URLClassLoader alone = new URLClassLoader(modules, ClassLoader.getPlatformClassLoader())) {
      for (Patch patch : Patches.ALL) {
        assertThatCode(() -> Class.forName(patch.getClass().getName(), true, alone))
            .as(patch.id())
            .doesNotThrowAnyException();
      }
    }
  }
}
