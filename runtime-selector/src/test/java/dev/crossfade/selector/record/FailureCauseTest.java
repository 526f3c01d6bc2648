package dev.crossfade.selector.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.util.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The files named for a Hadoop version are diagnostics from a cluster of that version. The tests in
 * {@code dev.crossfade.it.diagnostics} write them into the directory that the system property
 * {@code crossfade.record-diagnostics} names. The others are what a JVM printed.
 */
class FailureCauseTest {
  private static final String DIED =
      "AM Container for appattempt_1_0001_000001 exited with  exitCode: 1\n"
          + "Last 4096 bytes of stderr :\n";

  private static final String WARNING =
      "27/01/04 12:00:00 WARN Loader: No codec: java.lang.ClassNotFoundException: Lzo\n"
          + trace(new ClassNotFoundException("Lzo"));

  private static String recorded(String name) throws IOException {
    try (InputStream in = FailureCauseTest.class.getResourceAsStream(name + ".txt")) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static String trace(Throwable thrown) {
    return StringUtils.stringifyException(thrown);
  }

  private static FailureCause in(String diagnostics) {
    return FailureCause.in(diagnostics).orElseThrow();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          method-on-hadoop2-3.3.6 | true  | java.lang.NoSuchMethodError: 'void dev.crossfade.it.
          class-3.3.6             | true  | java.lang.ClassNotFoundException: dev.crossfade.it.
          version-3.3.6           | true  | java.lang.UnsupportedClassVersionError: dev/crossfade/
          native-3.3.6            | true  | java.lang.UnsatisfiedLinkError: no gone in
          provider-3.3.6          | true  | java.util.ServiceConfigurationError: java.lang.Runnable:
          task-option-3.3.6       | true  | Unrecognized VM option 'Gone'
          master-start-2.7.3      | true  | java.lang.ClassNotFoundException: Class com.example.Speculator not found
          master-main-3.3.6       | true  | java.lang.ClassNotFoundException: org.apache.hadoop.mapreduce.v2.app.MRAppMaster
          spark-driver-3.3.6      | true  | java.lang.ClassNotFoundException: com.example.Serializer
          tez-task-3.3.6          | true  | java.lang.ClassNotFoundException: engines.TezWords$Split
          spark-executor-3.3.6    | false | java.io.IOException: error=2, No such file or directory
          streaming-3.3.6         | false | java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed
          data-3.3.6              | false | java.lang.NumberFormatException: For input string: "a line of a log:
          exit-3.3.6              | false | Exit code 7
          timeout-3.3.6           | false | A task timed out
          master-memory-2.7.3     | false | A container exceeded its physical memory
          master-memory-3.3.6     | false | A container exceeded its physical memory
          refused-3.3.6           | false | Crossfade refused to launch it: crossfade.job.runtime or
          stock-3.3.6             | false | Task failed task_
          """)
  void itReadsRecordedDiagnostics(String name, boolean suggestsRuntime, String start)
      throws IOException {
    FailureCause cause = in(recorded(name));

    assertThat(cause.toString()).startsWith(start).hasLineCount(1);
    assertThat(cause.className()).isEqualTo(start.startsWith("java.") ? start.split(":")[0] : "");
    assertThat(new FailureCause(cause.className(), cause.message()).suggestsRuntime())
        .isEqualTo(suggestsRuntime);
  }

  @ParameterizedTest
  @CsvSource({
    "java8-version, java.lang.UnsupportedClassVersionError: p/Main has been compiled",
    "java11-version, java.lang.UnsupportedClassVersionError: p/Main has been compiled",
    "java8-superclass, java.lang.ClassNotFoundException: p.Main",
    "java17-superclass, java.lang.NoClassDefFoundError: p/Base"
  })
  void aJvmThatCannotLoadItsMainClassIsFoundInTheLogOrInItsSummary(String name, String start)
      throws IOException {
    String log = WARNING + recorded(name);

    assertThat(in(DIED + log).toString()).startsWith(start);
    assertThat(in(DIED + FailureCause.fatalErrorIn(log).orElseThrow()).toString())
        .startsWith(start);
  }

  @Test
  void aWarningInTheOutputIsNotTheCause() {
    String fatal = "Exception in thread \"main\" " + trace(new IOException("Disk full"));

    assertThat(in(DIED + WARNING)).hasToString("Exit code 1");
    assertThat(FailureCause.fatalErrorIn(WARNING)).isEmpty();
    assertThat(in(DIED + WARNING + fatal + WARNING)).hasToString("java.io.IOException: Disk full");
  }

  @Test
  void ofAChainItTakesTheRootUnlessALinkageErrorIsAboveIt() {
    Throwable root = new IllegalStateException("Root");
    Throwable wrapped = new ExecutionException(new ExceptionInInitializerError(root));
    wrapped.addSuppressed(new IOException(new NoSuchFieldError("closing")));

    assertThat(in(trace(wrapped))).hasToString("java.lang.IllegalStateException: Root");
    assertThat(in(trace(new RuntimeException(new LinkageError("Loaders", root)))))
        .hasToString("java.lang.LinkageError: Loaders");
    assertThat(in(trace(new ClassNotFoundException("com.example.OldException"))))
        .hasToString("java.lang.ClassNotFoundException: com.example.OldException");
    assertThat(in(trace(new RemoteException("java.io.FileNotFoundException", "No /in"))))
        .hasToString("java.io.FileNotFoundException: No /in");
    assertThat(in("User class threw exception: com.example.Halt: Now"))
        .hasToString("com.example.Halt: Now");
  }

  @Test
  void aLostNodeIsNamed() {
    String diagnostics =
        "AM Container for appattempt_1_0001_000001 exited with  exitCode: -100\n"
            + "Failing this attempt.Diagnostics: Container released on a *lost* node";

    assertThat(in(diagnostics)).hasToString("A container's node was lost");
  }

  /** None of these would end if the time were quadratic, or the stack's depth linear. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.",
        " ",
        "a.BError: ",
        "\nCaused by: a.B",
        "\nthrew an Error.",
        "Last 1111111111",
        "Crossfade: application_"
      })
  void hostileTextGivesOneShortLine(String piece) {
    String text = piece.repeat(200_000 / piece.length());

    assertThat(in("x" + text).toString()).hasLineCount(1).hasSizeLessThan(500);
    assertThat(in(DIED + text).message()).isEqualTo("Exit code 1");
  }
}
