package dev.crossfade.yarn.cds;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.launch.LaunchScript;
import dev.crossfade.yarn.launch.PendingLaunch;
import dev.crossfade.yarn.launch.RuntimeSwitch;
import dev.crossfade.yarn.launch.ShellText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Starts a container's JVM from an archive of classes that are already parsed and verified. An
 * archived class wins over any other, so this is only for a container in which it would have won
 * anyway: its class path is its own directory, the runtime's configuration, and then the runtime's
 * jars.
 */
public final class ClassDataSharing {
  private static final int FIRST_JAVA = 11;
  private static final String JAVA = "$JAVA_HOME/bin/java ";
  private static final String VARIABLE = "CROSSFADE_ARCHIVE";

  /**
   * The command is text for double quotes, which a second shell then runs. That one adds these only
   * if the front has arrived. The directories come again at the end, for code that passes the path
   * on.
   */
  private static final String OPTIONS =
      ShellText.escape(
          String.format(
              "${%1$s:+\"-XX:SharedArchiveFile=$%1$s\" -Xshare:auto \"-Xlog:cds*=off\" %3$s"
                  + " -cp \"%2$s:${CLASSPATH#*:*:}:$PWD:$HADOOP_CONF_DIR\"} ",
              VARIABLE,
              CdsArchiveSpec.CLASS_PATH_JAR,
              String.join(" ", CdsArchiveSpec.C2_THRESHOLDS)));

  /** It reads the whole file, which takes a twentieth of a task's start. */
  private static final String VERIFY = "-XX:+VerifySharedSpaces ";

  private static final String NAMES_THAT_HIDE_THE_ARCHIVE =
      CdsArchiveSpec.CLASS_PATH_JAR + " " + String.join(" ", CdsClassList.PACKAGE_ROOTS);

  private static final Pattern CONFLICTING_OPTION =
      Pattern.compile(
          "(^|[\\s'\"])(-cp\\b|-classpath|--class-path|-Djava\\.class\\.path|-Xshare|-Xbootclasspath"
              + "|-XX:\\S*(Shared|Archive|Tier4)|-XX:(Flags|VMOptionsFile)="
              + "|-Djava\\.system\\.class\\.loader|@)");
  private static final Pattern PLAIN_PATH = Pattern.compile("/[^$`\\\\\"]*");

  private final CdsArchives archives;

  public ClassDataSharing(Executor background) {
    archives = new CdsArchives(background);
  }

  /**
   * Empty if the container is to start as it is.
   *
   * @param woven the runtime's patches, beside which its archives are kept
   */
  public Optional<LaunchScript> addTo(
      LaunchScript script,
      PendingLaunch launch,
      HadoopRuntime runtime,
      RuntimeSwitch toRuntime,
      Path woven) {
    if (!runsPlainJava(script, runtime) || !runtime.confDir().isPresent()) {
      return Optional.empty();
    }
    Path confDir = runtime.confDir().get();
    List<String> jars =
        jarsBehindTheDirectories(
            script.environment(),
            confDir,
            entry -> entry.equals(woven.toString()) || toRuntime.isRuntimeJars(entry));
    if (!jars.contains(woven.toString()) || shipsClasses(launch)) {
      return Optional.empty();
    }
    try {
      return archives
          .find(new CdsArchiveSpec(woven, runtime, confDir.toRealPath(), jars))
          .map(
              archive -> startingFrom(archive, directoriesAheadOfTheJars(launch, confDir), script));
    } catch (IOException confDirIsGone) {
      return Optional.empty();
    }
  }

  private static boolean runsPlainJava(LaunchScript script, HadoopRuntime runtime) {
    Map<String, String> environment = script.environment();
    return runtime.jdk().release() >= FIRST_JAVA
        && runtime.jdk().home().toString().equals(environment.get("JAVA_HOME"))
        && String.join(" ", script.command()).startsWith(JAVA)
        && Stream.concat(
                script.command().stream(),
                Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                    .map(name -> environment.getOrDefault(name, "")))
            .noneMatch(options -> CONFLICTING_OPTION.matcher(options).find());
  }

  private static List<String> jarsBehindTheDirectories(
      Map<String, String> environment, Path confDir, Predicate<String> isOurs) {
    String[] entries = environment.getOrDefault("CLASSPATH", "").split(":", -1);
    List<String> jars = new ArrayList<>();
    boolean beginsWithTheDirectories =
        entries.length > 2
            && entries[0].equals("$PWD")
            && confDir.toString().equals(environment.get("HADOOP_CONF_DIR"))
            && (entries[1].equals("$HADOOP_CONF_DIR") || entries[1].equals(confDir.toString()));
    for (int i = 2; beginsWithTheDirectories && i < entries.length; i++) {
      String entry = entries[i];
      if (!PLAIN_PATH.matcher(entry).matches()
          || !(entry.endsWith("/*") || entry.endsWith(".jar"))
          || !isOurs.test(entry)) {
        break;
      }
      jars.add(entry);
    }
    return jars;
  }

  private static boolean shipsClasses(PendingLaunch launch) {
    return launch.resources().keySet().stream()
        .anyMatch(
            link ->
                link.startsWith(".")
                    || CdsClassList.PACKAGE_ROOTS.contains(CdsClassList.rootOf(link)));
  }

  /** The conf directory, and shipped ones whose entries are all linked, as for {@code -libjars}. */
  private static String directoriesAheadOfTheJars(PendingLaunch launch, Path confDir) {
    Stream<String> linked =
        launch.localFiles().entrySet().stream()
            .filter(file -> file.getValue().stream().anyMatch(link -> link.endsWith("*")))
            .map(file -> file.getKey().toUri().getPath());
    return Stream.concat(Stream.of(confDir.toString()), linked)
        .map(ShellText::quote)
        .collect(joining(" "));
  }

  /**
   * The script looks into the directories, as only the job's user may read them. The front is
   * copied with its time, which the JVM checks. A link would move its {@code ./}.
   */
  private static LaunchScript startingFrom(
      CdsArchive archive, String directories, LaunchScript script) {
    String lines =
        "export "
            + VARIABLE
            + "="
            + ShellText.quote(archive.file().toString())
            + "\n"
            + "for crossfade_folder in "
            + directories
            + "; do for crossfade_root in "
            + NAMES_THAT_HIDE_THE_ARCHIVE
            + "; do"
            + " [ ! -e \"$crossfade_folder/$crossfade_root\" ] || "
            + VARIABLE
            + "=; done; done\n"
            + "cp -fp "
            + ShellText.quote(archive.classPathJar().toString())
            + " . 2>/dev/null || "
            + VARIABLE
            + "=\n";
    String rest = String.join(" ", script.command()).substring(JAVA.length());
    String verify = archive.wasRecentlyVerified() ? "" : VERIFY;
    return script.running(lines, Collections.singletonList(JAVA + OPTIONS + verify + rest));
  }
}
