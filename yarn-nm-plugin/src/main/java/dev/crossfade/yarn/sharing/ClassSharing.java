package dev.crossfade.yarn.sharing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.launch.Launch;
import dev.crossfade.yarn.launch.RuntimeSwitch;
import dev.crossfade.yarn.launch.Script;
import dev.crossfade.yarn.launch.Shell;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Starts a container's JVM from an archive of classes that are already parsed and verified. An
 * archived class wins over any other, so this is only for a container in which it would have won
 * anyway: its class path is its own folder, the runtime's configuration, and then the runtime's
 * jars.
 */
public final class ClassSharing {
  private static final int FIRST_JAVA = 11;
  private static final String JAVA = "$JAVA_HOME/bin/java ";
  private static final String VARIABLE = "CROSSFADE_ARCHIVE";

  /**
   * The command is text for double quotes, which a second shell then runs. That one adds these only
   * if the front has arrived. The folders come again at the end, for code that passes the path on.
   */
  private static final String OPTIONS =
      Shell.escape(
          String.format(
              "${%1$s:+\"-XX:SharedArchiveFile=$%1$s\" -Xshare:auto -XX:+VerifySharedSpaces"
                  + " \"-Xlog:cds*=off\" -cp \"%2$s:${CLASSPATH#*:*:}:$PWD:$HADOOP_CONF_DIR\"} ",
              VARIABLE, Recipe.FRONT));

  private static final Pattern OWN_CHOICE =
      Pattern.compile(
          "(^|[\\s'\"])(-cp\\b|-classpath|--class-path|-Djava\\.class\\.path|-Xshare|-Xbootclasspath"
              + "|-XX:\\S*(Shared|Archive)|-Djava\\.system\\.class\\.loader|@)");
  private static final Pattern PLAIN_PATH = Pattern.compile("/[^$`\\\\\"]*");

  private final Archives archives;

  /** The first folder of each archived class's name, such as {@code org}. */
  private final Set<String> packageRoots;

  public ClassSharing(Executor background) throws IOException {
    archives = new Archives(background);
    try (BufferedReader classes =
        new BufferedReader(
            new InputStreamReader(Recipe.class.getResourceAsStream(Recipe.CLASS_LIST), UTF_8))) {
      packageRoots = classes.lines().map(ClassSharing::rootOf).collect(toSet());
    }
  }

  /**
   * Empty if the container is to start as it is.
   *
   * @param woven the runtime's patches, beside which its archives are kept
   */
  public Optional<Script> addTo(
      Script script, Launch launch, HadoopRuntime runtime, RuntimeSwitch toRuntime, Path woven) {
    if (!runsPlainJava(script, runtime) || !runtime.confDir().isPresent()) {
      return Optional.empty();
    }
    Path confDir = runtime.confDir().get();
    List<String> jars =
        jarsBehindTheFolders(
            script.environment(),
            confDir,
            entry -> entry.equals(woven.toString()) || toRuntime.isRuntimeJars(entry));
    if (!jars.contains(woven.toString()) || mayHoldClasses(launch, confDir)) {
      return Optional.empty();
    }
    try {
      Path shelf = requireNonNull(woven.getParent());
      return archives
          .find(new Recipe(shelf, runtime, confDir.toRealPath(), jars))
          .map(folder -> startingFrom(folder, script));
    } catch (IOException confDirIsGone) {
      return Optional.empty();
    }
  }

  private static boolean runsPlainJava(Script script, HadoopRuntime runtime) {
    Map<String, String> environment = script.environment();
    return runtime.jdk().release() >= FIRST_JAVA
        && runtime.jdk().home().toString().equals(environment.get("JAVA_HOME"))
        && String.join(" ", script.command()).startsWith(JAVA)
        && Stream.concat(
                script.command().stream(),
                Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                    .map(name -> environment.getOrDefault(name, "")))
            .noneMatch(options -> OWN_CHOICE.matcher(options).find());
  }

  private static List<String> jarsBehindTheFolders(
      Map<String, String> environment, Path confDir, Predicate<String> isOurs) {
    String[] entries = environment.getOrDefault("CLASSPATH", "").split(":", -1);
    List<String> jars = new ArrayList<>();
    boolean beginsWithTheFolders =
        entries.length > 2
            && entries[0].equals("$PWD")
            && confDir.toString().equals(environment.get("HADOOP_CONF_DIR"))
            && (entries[1].equals("$HADOOP_CONF_DIR") || entries[1].equals(confDir.toString()));
    for (int i = 2; beginsWithTheFolders && i < entries.length; i++) {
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

  private boolean mayHoldClasses(Launch launch, Path confDir) {
    return launch.resources().keySet().stream()
            .anyMatch(
                link ->
                    link.endsWith("*")
                        || link.startsWith(".")
                        || packageRoots.contains(rootOf(link)))
        || packageRoots.stream().anyMatch(root -> confDir.resolve(root).toFile().exists());
  }

  private static String rootOf(String name) {
    return name.split("/", 2)[0];
  }

  /** The front is copied with its time, which the JVM checks. A link would move its {@code ./}. */
  private static Script startingFrom(Path folder, Script script) {
    String copy =
        String.format(
            "export %1$s=; ! cp -fp %2$s . 2>/dev/null || %1$s=%3$s\n",
            VARIABLE,
            Shell.quote(folder.resolve(Recipe.FRONT).toString()),
            Shell.quote(folder.resolve(Recipe.ARCHIVE).toString()));
    String rest = String.join(" ", script.command()).substring(JAVA.length());
    return script.running(copy, Collections.singletonList(JAVA + OPTIONS + rest));
  }
}
