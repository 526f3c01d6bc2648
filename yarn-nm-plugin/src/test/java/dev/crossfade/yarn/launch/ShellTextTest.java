package dev.crossfade.yarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ShellTextTest {
  @Property(seed = "1", tries = 150)
  void bashReadsBackExactlyTheText(@ForAll("texts") String text) throws IOException {
    Process bash = new ProcessBuilder("bash").redirectErrorStream(true).start();
    try (OutputStream script = bash.getOutputStream()) {
      script.write(
          ("printf '%s|%s' " + ShellText.quote(text) + " \"" + ShellText.escape(text) + "\"")
              .getBytes(UTF_8));
    }

    assertThat(bash.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo(text + "|" + text);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.strings().withChars("'\"\\$`(){}!*;#\n é1").ofMaxLength(12);
  }
}
