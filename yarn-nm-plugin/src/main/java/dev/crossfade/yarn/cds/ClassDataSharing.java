package dev.crossfade.yarn.cds;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.libraries.Relocation;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.launch.ClassPaths;
import dev.crossfade.yarn.launch.LaunchScript;
import dev.crossfade.yarn.launch.PendingLaunch;
import dev.crossfade.yarn.launch.RuntimeSwitch;
import dev.crossfade.yarn.launch.ShellText;
import dev.crossfade.yarn.libraries.LendingRuntime;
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

  /** It reads the whole file, which takes a twentieth of a task's start. */
  private static final String VERIFY = " -XX:+VerifySharedSpaces";

  private static final Pattern CONFLICTING_OPTION =
      Pattern.compile(
          "(^|[\\s'\"])(-cp\\b|-classpath|--class-path|-Djava\\.class\\.path|-Xshare|-Xbootclasspath"
              + "|-XX:\\S*(Shared|Archive|Tier4)|-XX:(Flags|VMOptionsFile)="
              + "|-Djava\\.system\\.class\\.loader|@)");
  private static final Pattern PLAIN_PATH = Pattern.compile("/[^$`\\\\\"]*");

  /** A directory ahead of the jars that has one of these entries rules the archive out. */
  private final String conflictingNames =
      CdsArchive.CLASS_PATH_JAR + " " + String.join(" ", CdsClassList.PACKAGE_ROOTS);

  private final CdsArchives archives;

  public ClassDataSharing(Executor background) {
    archives = new CdsArchives(background);
  }

  public static boolean supports(HadoopRuntime runtime) {
    return runtime.jdk().release() >= FIRST_JAVA;
  }

  /**
   * Empty if the container is to start as it is.
   *
   * @param lending the copy of the runtime's jars that the container has, if it borrows libraries
   * @param woven the runtime's patches, beside which its archives are kept
   */
  public Optional<LaunchScript> addTo(
      LaunchScript script,
      PendingLaunch launch,
      RuntimeSwitch toRuntime,
      Optional<LendingRuntime> lending,
      Path woven) {
    HadoopRuntime runtime = toRuntime.runtime;
    if (!runsPlainJava(script, runtime) || !runtime.confDir().isPresent()) {
      return Optional.empty();
    }
    Path confDir = runtime.confDir().get();
    // A directory without jars has no copy, and so stays the runtime's own.
    Predicate<String> isRuntimeJars =
        entry ->
            lending.filter(copy -> copy.isRuntimeJars(entry)).isPresent()
                || toRuntime.isRuntimeJars(entry);
    Relocation relocation = lending.map(copy -> copy.relocation).orElse(Relocation.NONE);
    List<String> jars =
        jarsBehindTheDirectories(
            script.environment(),
            confDir,
            entry -> entry.equals(woven.toString()) || isRuntimeJars.test(entry));
    if (!jars.contains(woven.toString()) || shipsClasses(launch)) {
      return Optional.empty();
    }
    try {
      return archives
          .find(new CdsArchiveSpec(woven, runtime, confDir.toRealPath(), jars, relocation))
          .map(
              archive -> startingFrom(archive, directoriesAheadOfTheJars(launch, confDir), script));
    } catch (IOException confDirIsGone) {
      return Optional.empty();
    }
  }

  private static boolean runsPlainJava(LaunchScript script, HadoopRuntime runtime) {
    Map<String, String> environment = script.environment();
    return supports(runtime)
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
    String[] entries = ClassPaths.entriesIn(environment);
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

  /**
   * The configuration directory, and shipped ones whose entries are all linked, as for {@code
   * -libjars}.
   */
  private static String directoriesAheadOfTheJars(PendingLaunch launch, Path confDir) {
    Stream<String> linked =
        launch.localFiles.entrySet().stream()
            .filter(file -> file.getValue().stream().anyMatch(link -> link.endsWith("*")))
            .map(file -> file.getKey().toUri().getPath());
    return Stream.concat(Stream.of(confDir.toString()), linked)
        .map(ShellText::quote)
        .collect(joining(" "));
  }

  /**
   * The script looks into the directories, as only the job's user may read them. The class path jar
   * is copied with its modification time, which the JVM checks. A link would change what its {@code
   * ./} refers to.
   */
  private LaunchScript startingFrom(CdsArchive archive, String directories, LaunchScript script) {
    String preamble =
        String.format(
            "export %1$s=%2$s\n"
                + "for crossfade_dir in %3$s; do for crossfade_root in %4$s; do\n"
                + "  [ ! -e \"$crossfade_dir/$crossfade_root\" ] || %1$s=\n"
                + "done; done\n"
                + "cp -fp %5$s . 2>/dev/null || %1$s=\n",
            VARIABLE,
            ShellText.quote(archive.file().toString()),
            directories,
            conflictingNames,
            ShellText.quote(archive.classPathJar().toString()));
    String arguments = String.join(" ", script.command()).substring(JAVA.length());
    String command = JAVA + jvmOptions(!archive.wasRecentlyVerified()) + " " + arguments;
    return script.withCommand(preamble, Collections.singletonList(command));
  }

  /**
   * Hadoop puts the command in double quotes, and a second shell runs it. That shell adds these
   * options only if the preamble has kept the archive. The two directories come again at the end of
   * the class path, for code that passes it on.
   */
  static String jvmOptions(boolean verify) {
    return ShellText.escape(
        String.format(
            "${%1$s:+\"-XX:SharedArchiveFile=$%1$s\" -Xshare:auto \"-Xlog:cds*=off\" %3$s"
                + " -cp \"%2$s:${CLASSPATH#*:*:}:$PWD:$HADOOP_CONF_DIR\"}",
            VARIABLE,
            CdsArchive.CLASS_PATH_JAR,
            String.join(" ", CdsArchiveSpec.C2_THRESHOLDS) + (verify ? VERIFY : "")));
  }
}
