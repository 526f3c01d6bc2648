package dev.crossfade.yarn.launch;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.Jdk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives a container one runtime's homes, class path, configuration, libraries, PATH and JDK. */
public final class RuntimeSwitch {
  private static final String JAVA_HOME = "JAVA_HOME";
  private static final String CONF_DIR = "HADOOP_CONF_DIR";
  private static final String PATH = "PATH";
  private static final String LIBRARY_PATH = "LD_LIBRARY_PATH";
  public static final String JAVA_OPTIONS = "JAVA_TOOL_OPTIONS";

  /** These describe the container or the daemon's process, even where they lie inside a home. */
  private static final Pattern UNTOUCHED =
      Pattern.compile("HOME|PWD|OLDPWD|LOCAL_DIRS|LOCAL_USER_DIRS|LOG_DIRS|_|.*\\W.*");

  /**
   * Hadoop 3.4 puts this marker in commands, for the NodeManager to replace as its own JDK needs.
   */
  private static final String ADD_OPENS_MARKER = "<ADD_OPENS>";

  public final HadoopRuntime runtime;
  private final PathTranslator translator;
  private final Map<String, String> homes;
  private final boolean hasNativeLibraries;
  private volatile List<Path> toolJars;
  private final Map<String, String> daemonEnvironment;

  /** What a container inherits, translated and escaped. */
  private final Map<String, String> inherited = new HashMap<>();

  /** The part of that which differs from what the NodeManager would pass on. */
  private final Map<String, String> corrections = new TreeMap<>();

  private final @Nullable Hadoop2ScriptWriter hadoop2Writer;

  /** Hadoop 2.7 puts the NodeManager's {@code HADOOP_CONF_DIR} in place of the job's. */
  private final boolean forcesConfDir;

  /**
   * A switch for the launches that the NodeManager's own script serves.
   *
   * @param daemonEnvironment what the NodeManager passes on
   */
  RuntimeSwitch(
      HadoopRuntime runtime, PathTranslator translator, Map<String, String> daemonEnvironment) {
    this.hadoop2Writer = null;
    this.forcesConfDir = false;
    this.daemonEnvironment = daemonEnvironment;
    this.runtime = runtime;
    this.translator = translator;
    this.homes = runtime.home().homeVariables();
    this.hasNativeLibraries = Files.isDirectory(runtime.nativeDir());
    this.toolJars = ToolJars.of(runtime);
    daemonEnvironment.forEach(
        (name, value) -> {
          String translated = translate(name, value, false);
          inherited.put(name, ShellText.escape(translated));
          if (!translated.equals(value)) {
            corrections.put(name, ShellText.escape(translated));
          }
        });
  }

  /**
   * The same switch for Hadoop 2's jobs in a Hadoop 3 NodeManager.
   *
   * @param allVariables the NodeManager's whole environment
   */
  RuntimeSwitch(
      RuntimeSwitch stock,
      Hadoop2NodeManager predecessor,
      Map<String, String> allVariables,
      Optional<ExecHelper> helper) {
    this.runtime = stock.runtime;
    this.translator = stock.translator;
    this.homes = stock.homes;
    this.hasNativeLibraries = stock.hasNativeLibraries;
    this.toolJars = stock.toolJars;
    this.daemonEnvironment = stock.daemonEnvironment;
    this.forcesConfDir = predecessor.was27();
    corrections.putAll(stock.corrections);

    Map<String, String> variables = new HashMap<>(allVariables);
    variables.entrySet().removeIf(v -> !predecessor.variables.includes(v.getKey(), v.getValue()));
    variables.putAll(daemonEnvironment);
    variables.replaceAll((name, value) -> translate(name, value, false));
    // Only Hadoop 2's start scripts set these two.
    variables.put("HADOOP_PREFIX", runtime.home().root().toString());
    runtime.confDir().ifPresent(directory -> variables.put("YARN_CONF_DIR", directory.toString()));
    variables.forEach((name, value) -> inherited.put(name, ShellText.escape(value)));
    this.hadoop2Writer = new Hadoop2ScriptWriter(predecessor, variables, helper);
  }

  /**
   * Returns the script's environment and command.
   *
   * <p>It also updates the values in {@code job}. The executor starts the script with that map, so
   * {@code CLASSPATH=$CLASSPATH:...} would otherwise bring the old value back.
   */
  public LaunchScript apply(Map<String, String> job, List<String> command) {
    boolean nodeHomes = homes.keySet().stream().noneMatch(name -> isShipped(job.get(name)));
    job.replaceAll((name, value) -> translate(name, value, nodeHomes));

    Map<String, String> runtimeVariables = new LinkedHashMap<>();
    runtimeVariables.put(Names.RUNTIME_VARIABLE, runtime.name());
    // Clients expand these to their own directories, so only one that the job ships can be meant.
    homes.forEach(
        (name, home) -> {
          if (!isShipped(job.get(name))) {
            runtimeVariables.put(name, home);
          }
        });
    if (forcesConfDir && runtime.confDir().isPresent()) {
      job.remove(CONF_DIR);
    }
    runtime
        .confDir()
        .ifPresent(
            directory -> setUnlessChosen(CONF_DIR, directory.toString(), job, runtimeVariables));
    boolean runtimeJdk =
        setUnlessChosen(JAVA_HOME, runtime.jdk().home().toString(), job, runtimeVariables);

    edit(PATH, job, runtimeVariables, path -> withPrograms(path, runtimeJdk));
    if (hasNativeLibraries) {
      edit(LIBRARY_PATH, job, runtimeVariables, this::withNativeLibraries);
    }
    if (runtimeJdk && !runtime.javaOptions().isEmpty()) {
      edit(JAVA_OPTIONS, job, runtimeVariables, this::withJavaOptions);
    }
    StringBuilder preamble = new StringBuilder();
    corrections.forEach(
        (name, value) -> {
          if (!job.containsKey(name)) {
            runtimeVariables.putIfAbsent(name, value);
          } else if (!runtimeVariables.containsKey(name)) {
            preamble.append(correctIfInherited(name, value));
          }
        });

    job.replaceAll(runtimeVariables::getOrDefault);
    Map<String, String> environment = new LinkedHashMap<>(runtimeVariables);
    environment.putAll(job);
    return new LaunchScript(
        environment,
        runtimeVariables.keySet(),
        command.stream()
            .map(word -> translateCommand(word, nodeHomes, runtimeJdk))
            .collect(toList()),
        preamble.toString(),
        hadoop2Writer);
  }

  /** A fixed release of a jar may have taken its place, under another name. */
  public List<Path> toolJars() {
    if (toolJars.stream().anyMatch(Files::notExists)) {
      List<Path> successors = ToolJars.of(runtime);
      if (successors.size() >= toolJars.size()) {
        toolJars = successors;
      }
    }
    return toolJars;
  }

  public boolean isRuntimeJars(String classPathEntry) {
    return isHadoopJars(classPathEntry) || runtime.customClassPath().contains(classPathEntry);
  }

  boolean isHadoopJars(String classPathEntry) {
    return translator.isHadoopJars(classPathEntry);
  }

  /** The value that a container gets from the NodeManager, escaped. */
  public String inherited(String name) {
    return inherited.getOrDefault(name, "");
  }

  /** Under 2.10's Linux executor, it is the NodeManager's value that {@code X=$X:...} extends. */
  private String correctIfInherited(String name, String correction) {
    String daemons = ShellText.quote(daemonEnvironment.getOrDefault(name, ""));
    return String.format("[ \"$%1$s\" != %2$s ] || %1$s=\"%3$s\"\n", name, daemons, correction);
  }

  private String translate(String name, String value, boolean nodeHomes) {
    if (UNTOUCHED.matcher(name).matches()) {
      return value;
    }
    return name.endsWith("CLASSPATH")
        ? translator.classPath(value, nodeHomes)
        : translator.text(value, nodeHomes, " ");
  }

  private String translateCommand(String word, boolean nodeHomes, boolean runtimeJdk) {
    String translated = translator.text(word, nodeHomes, "\\ ");
    if (!runtimeJdk) {
      return translated;
    }
    int java = runtime.jdk().release();
    translated = translated.replace(ADD_OPENS_MARKER, java >= 17 ? Jdk.ADD_OPENS : "");
    return java < 9 ? translated.replace(Jdk.ADD_OPENS, "") : translated;
  }

  private static boolean isShipped(@Nullable String path) {
    return path != null && ShellText.shippedPath(path).isPresent();
  }

  /**
   * Sets the variable unless the job chose a directory of its own. Another runtime's has been
   * translated by now, and Hadoop 2.7 passes the NodeManager's off as the job's. Says whether the
   * runtime's value holds.
   */
  private boolean setUnlessChosen(
      String name, String value, Map<String, String> job, Map<String, String> runtimeVariables) {
    String chosen = job.getOrDefault(name, "");
    boolean unset =
        chosen.isEmpty()
            || chosen.equals(value)
            || chosen.equals(value + "/")
            || chosen.equals("$" + name)
            || chosen.equals("${" + name + "}")
            || chosen.equals(daemonEnvironment.get(name));
    if (unset) {
      runtimeVariables.put(name, value);
    }
    return unset;
  }

  /** A value of the job's stays among the job's variables, as it may refer to them. */
  private void edit(
      String name,
      Map<String, String> job,
      Map<String, String> runtimeVariables,
      UnaryOperator<String> change) {
    if (job.containsKey(name)) {
      job.put(name, change.apply(job.get(name)));
    } else {
      runtimeVariables.put(name, change.apply(inherited(name)));
    }
  }

  /** The runtime's programs go behind the directories that the job ships, and before the node's. */
  private String withPrograms(String path, boolean runtimeJdk) {
    List<String> programs = new ArrayList<>();
    if (runtimeJdk) {
      programs.add(runtime.jdk().home() + "/bin");
    }
    programs.add(runtime.home().root() + "/bin");
    List<String> directories = new ArrayList<>(Arrays.asList(path.split(":", -1)));
    directories.removeAll(programs);
    int index = 0;
    while (index < directories.size() && isShipped(directories.get(index))) {
      index++;
    }
    directories.addAll(index, programs);
    return String.join(":", directories);
  }

  private String withNativeLibraries(String path) {
    String directory = runtime.nativeDir().toString();
    if (Arrays.asList(path.split(":", -1)).contains(directory)) {
      return path;
    }
    return path.isEmpty() ? directory : path + ":" + directory;
  }

  /** The job's options come later, and so win. */
  private String withJavaOptions(String options) {
    String own = ShellText.escape(runtime.javaOptions());
    return options.contains(own) ? options : (own + " " + options).trim();
  }
}
