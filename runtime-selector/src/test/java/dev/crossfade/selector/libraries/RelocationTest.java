package dev.crossfade.selector.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.commons.codec.binary.Base64;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelocationTest {
  private static final String CODEC = "org/apache/commons/codec";

  private static Relocation relocation;
  private static byte[] base64;

  @BeforeAll
  static void readCodec() throws Exception {
    Path jar = Path.of(Base64.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (JarSet jars = new JarSet(List.of(jar))) {
      relocation = Relocation.of(Set.of(CODEC), jars);
      base64 = jars.jars.get(0).read(CODEC + "/binary/Base64.class");
    }
  }

  /** A tilde marks where the prefix must go. */
  @ParameterizedTest
  @CsvSource({
    "~org/apache/commons/codec/binary/Hex",
    "/~org/apache/commons/codec/rules.txt",
    "(IL~org/apache/commons/codec/Encoder;Ljava/util/List<+L~org/apache/commons/codec/A;>;)[J",
    "~org.apache.commons.codec.binary.Hex",
    "~org.apache.commons.codec.binary",
    "org.apache.commons.codec.some.property",
    "org/apache/commons/codec2/Hex",
    "org/apache/hadoop/shaded/org/apache/commons/codec/binary/Hex",
    "Lorg/apache/commons/Codec;Lcodec/A;",
    "L"
  })
  void onlyTheLibrarysOwnNamesMove(String marked) {
    String prefix = marked.contains("/") ? Relocation.PREFIX : Relocation.PREFIX.replace('/', '.');

    assertThat(relocation.apply(marked.replace("~", ""))).isEqualTo(marked.replace("~", prefix));
  }

  @Test
  void aClassKeepsAllButItsNames() {
    ClassFile original = ClassFile.of(base64).orElseThrow();

    ClassFile moved = ClassFile.of(original.withTexts(relocation::apply)).orElseThrow();

    assertThat(moved.name()).isEqualTo(Relocation.PREFIX + original.name());
    assertThat(moved.withTexts(text -> text.replace(Relocation.PREFIX, ""))).isEqualTo(base64);
  }

  @Test
  void aMalformedFileIsNoClass() {
    assertThat(ClassFile.of(new byte[3])).isEmpty();
    assertThat(ClassFile.of(Arrays.copyOf(base64, 200))).isEmpty();
  }
}
