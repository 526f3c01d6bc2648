package dev.crossfade.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Model.CommandSpec;

class CrossfadeTest {
  @Test
  void aWordThatOnlyBeginsLikeHelpIsNoSuccess() {
    assertThat(Run.of("roll", "safe-to-stop", "-host", "node1").exitCode()).isEqualTo(2);
    assertThat(Run.of("clients", "-Verbose", "audit.log").exitCode()).isEqualTo(2);
    assertThat(Run.of("clients", "-h").exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "scan", "roll", "roll plan", "policy set"})
  void helpShowsWhatTheOptionShows(String command) {
    Run help = Run.of((Object[]) ("help " + command).split(" ", 0));

    assertThat(help.exitCode()).isZero();
    assertThat(help.out()).startsWith("Usage: crossfade " + command);
    assertThat(help).isEqualTo(Run.of((Object[]) (command + " --help").trim().split(" ", 0)));
  }

  @Test
  void helpForAnUnknownCommandListsTheKnownOnes() {
    Run run = Run.of("help", "roll", "plann");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("'crossfade roll' has no command 'plann'.", "safe-to-stop");
  }

  @Test
  void aShortageOfMemoryIsAMessageHoweverItIsWrapped() {
    Throwable shortage = new OutOfMemoryError().initCause(new OutOfMemoryError("Java heap space"));

    assertThat(
            errorOf(
                () -> {
                  throw new IOException(new ExecutionException(shortage));
                }))
        .contains("(Java heap space). Give it more, as with CROSSFADE_OPTS=-Xmx")
        .hasLineCount(1);
  }

  /** No locale can encode half of a surrogate pair. */
  @Test
  void aNameThatTheLocaleCannotEncodeIsAMessage() {
    assertThat(Run.of("clients", "audit" + Character.MIN_SURROGATE).err())
        .startsWith("crossfade: ")
        .contains("cannot name a file", "LC_ALL=C.UTF-8")
        .hasLineCount(1);
  }

  @Test
  void aJdkThatHadoopCannotUseIsNamed() {
    Callable<Integer> asOnJava25 =
        () -> {
          throw new ExecutionException(
              new UnsupportedOperationException("getSubject is not supported"));
        };

    assertThat(errorOf(asOnJava25))
        .contains("cannot log in on Java", "Set JAVA_HOME")
        .hasLineCount(1);
  }

  private static String errorOf(Callable<Integer> command) {
    StringWriter err = new StringWriter();
    int exitCode =
        Crossfade.commandLine()
            .addSubcommand("test", CommandSpec.wrapWithoutInspection(command))
            .setErr(new PrintWriter(err))
            .execute("test");
    assertThat(exitCode).isOne();
    return err.toString();
  }
}
