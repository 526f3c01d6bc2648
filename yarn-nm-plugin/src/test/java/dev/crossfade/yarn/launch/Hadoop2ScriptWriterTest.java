package dev.crossfade.yarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.InheritedVariables;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the script that Hadoop 2.7.3 writes, with the environment that it starts it in, beside ours,
 * with the environment that Hadoop 3's executors start it in.
 */
class Hadoop2ScriptWriterTest {
  private static final String PRINT_ENVIRONMENT = "/usr/bin/env -0 >report";
  private static final List<String> SHELL_PIECES =
      List.of(
          "a",
          " ",
          "'",
          "=",
          ".",
          "-",
          "*",
          "#",
          ";",
          "\n",
          "\\\\",
          "\\\"",
          "\\$",
          "$SITE",
          "${SITE#/}",
          "${no.such}",
          "${UNSET:-x}",
          "$(exit 3)",
          "`false | true`",
          "$((1/0))",
          "\"b c.d\"",
          "\"; false; : \"",
          "\" 1x=2 \"");

  @TempDir Path directory;
  private final Map<String, String> daemon =
      new HashMap<>(Map.of("PATH", "/usr/bin:/bin", "SITE", "/srv/lookup"));
  private final Map<String, String> job = new LinkedHashMap<>();
  private final Map<org.apache.hadoop.fs.Path, List<String>> resources = new HashMap<>();
  private String command = PRINT_ENVIRONMENT;

  private record Outcome(int exitCode, Map<String, String> report) {}

  @ParameterizedTest
  @CsvSource({"false, ENV", "true, ENV", "true, PERL"})
  void oddNamesAndValuesArriveAsOnHadoop27(boolean linuxExecutor, ExecHelper helper)
      throws Exception {
    for (String name : List.of("app.threads", "a-b", "1st", " SPACED", "-u", "${x}")) {
      job.put(name, "1 $SITE");
    }
    job.put("QUOTED", "-Dname=\"a b.c\"");
    job.put("UNEXPANDED", "/usr/hdp/${hdp.version}/lib");
    job.put("UID", "1000");
    job.put("EMPTY", "");
    daemon.put("EMPTY", "the daemon's");
    daemon.put("site.name", "a=b $(touch pwned) ${CROSSFADE_VARIABLE_0} \\c");
    daemon.put("TEXT", "'\"$(touch pwned)`touch pwned`\\\n{{PWD}}");
    daemon.put("BASH_FUNC_module%%", "() {  echo loaded\n}");

    Outcome ours = onHadoop3(linuxExecutor, Optional.of(helper));

    assertThat(ours).isEqualTo(onHadoop27());
    assertThat(ours.report())
        .containsEntry("app.threads", "1 $SITE")
        .containsEntry("SPACED", "1 /srv/lookup")
        .containsEntry("site.name", daemon.get("site.name"))
        .containsEntry("TEXT", daemon.get("TEXT"));
  }

  @ParameterizedTest
  @CsvSource({"false", "true"})
  void generatedValuesArriveAsOnHadoop27(boolean linuxExecutor) throws Exception {
    Random random = new Random(17);
    for (int variable = 0; variable < 150; variable++) {
      StringBuilder value = new StringBuilder();
      random.ints(4, 0, SHELL_PIECES.size()).forEach(i -> value.append(SHELL_PIECES.get(i)));
      job.put("V" + variable, value.toString());
    }

    Outcome ours = onHadoop3(linuxExecutor, ExecHelper.find());

    assertThat(ours).isEqualTo(onHadoop27());
    assertThat(ours.report()).containsKeys(job.keySet().toArray(String[]::new));
  }

  @Test
  void aVariableFollowsThoseThatItRefersTo() throws Exception {
    job.put("BOTH", "$FIRST${SECOND}");
    job.put("SECOND", "$FIRST/2");
    job.put("FIRST", "$SITE/1");
    job.put("PATH", "$PATH:/opt/bin");

    assertThat(onHadoop3(true, Optional.empty()).report())
        .containsEntry("BOTH", "/srv/lookup/1/srv/lookup/1/2")
        .containsEntry("PATH", "/usr/bin:/bin:/opt/bin");
  }

  @Test
  void aLongCircleOfReferencesIsOrdered() {
    for (int i = 0; i < 20_000; i++) {
      job.put("V" + i, "$V" + (i + 1) % 20_000);
    }

    assertThat(ExportOrder.of(job)).hasSameSizeAs(job.keySet()).startsWith("V19999").endsWith("V0");
  }

  @Test
  void aResourceGetsEachOfItsLinksAndAWildcardItsEntries() throws Exception {
    Path jars = Files.createDirectory(directory.resolve("jars"));
    Path file = Files.writeString(jars.resolve("a.jar"), "content=a\0");
    resources.put(path(file), List.of("first", "sub/second"));
    resources.put(path(jars), List.of("libjars/*"));
    command = "test -L first -a -L sub/second && cat a.jar >report";

    assertThat(onHadoop3(false, Optional.empty()))
        .isEqualTo(new Outcome(0, Map.of("content", "a")));
  }

  @Test
  void aLinkThatFailsEndsTheScript() throws Exception {
    resources.put(path(directory), List.of("launch_container.sh/link"));

    assertThat(onHadoop3(false, Optional.empty()))
        .isEqualTo(onHadoop27())
        .isEqualTo(new Outcome(1, Map.of()));
  }

  @ParameterizedTest
  @CsvSource({"ENV", "PERL"})
  void theCommandDoesNotIgnoreSigpipe(ExecHelper helper) throws Exception {
    command = "kill -PIPE \\$\\$";

    assertThat(onHadoop3(true, Optional.of(helper))).isEqualTo(onHadoop27());
    assertThat(onHadoop3(true, Optional.empty()).exitCode()).isZero();
  }

  @Test
  void aHostWithNoHelperRunsTheJobAndSaysWhatItLacks() throws Exception {
    job.put("app.threads", "1");

    assertThat(onHadoop3(true, Optional.empty()).report())
        .containsKey("SITE")
        .doesNotContainKey("app.threads");
    assertThat(directory.resolve("prelaunch.err"))
        .content()
        .contains("this node cannot set 'app.threads'");
  }

  private Outcome onHadoop27() throws Exception {
    Path work = Files.createTempDirectory(directory, "old");
    new DefaultContainerExecutor().writeLaunchEnv(scriptIn(work), job, resources, List.of(command));
    Map<String, String> atStart = new HashMap<>(daemon);
    atStart.putAll(job);
    return run(work, atStart, "");
  }

  private Outcome onHadoop3(boolean linuxExecutor, Optional<ExecHelper> helper) throws Exception {
    Hadoop2NodeManager predecessor =
        new Hadoop2NodeManager(
            HadoopVersion.of("2.7.3"),
            InheritedVariables.after(daemon, linuxExecutor),
            linuxExecutor,
            false);
    Hadoop2ScriptWriter writer = new Hadoop2ScriptWriter(predecessor, daemon, helper);
    Path work = Files.createTempDirectory(directory, "new");
    try (OutputStream out = scriptIn(work)) {
      new LaunchScript(job, Set.of(), List.of(command), "", writer)
          .writeAsHadoop2(
              out, resources, path(directory), shipped -> new File(shipped.toString()).listFiles());
    }
    return linuxExecutor ? run(work, Map.of(), "trap '' PIPE;") : run(work, job, "");
  }

  private static OutputStream scriptIn(Path work) throws IOException {
    return Files.newOutputStream(work.resolve("launch_container.sh"));
  }

  private static Outcome run(Path work, Map<String, String> environment, String executor)
      throws Exception {
    ProcessBuilder bash =
        new ProcessBuilder("/bin/bash", "-c", executor + "exec /bin/bash launch_container.sh")
            .directory(work.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    bash.environment().clear();
    bash.environment().putAll(environment);
    int exitCode = bash.start().waitFor();

    assertThat(work.resolve("pwned")).doesNotExist();
    Map<String, String> report = new TreeMap<>();
    if (Files.exists(work.resolve("report"))) {
      for (String variable : Files.readString(work.resolve("report"), UTF_8).split("\0")) {
        report.put(variable.split("=", 2)[0], variable.split("=", 2)[1]);
      }
    }
    report.keySet().removeAll(Set.of("PWD", "PRELAUNCH_OUT", "PRELAUNCH_ERR"));
    return new Outcome(exitCode, report);
  }

  private static org.apache.hadoop.fs.Path path(Path file) {
    return new org.apache.hadoop.fs.Path(file.toString());
  }
}
