package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.scan.NamedClass;
import dev.crossfade.cluster.message.Listing;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopComponent;
import dev.crossfade.selector.runtime.HadoopRuntime;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Whether both Hadoops can load and link each class that a setting names. */
final class ClassRules {
  private static final Pattern CLASS_NAME =
      Pattern.compile("(?!dev\\.crossfade\\.)(?:[a-z]\\w*+\\.)++[A-Z][\\w$]*[a-z][\\w$]*");
  private static final Pattern KEY_OF_JOBS =
      Pattern.compile("(io|fs|mapred|mapreduce)\\.(?!jobhistory\\.).*");
  private static final String METRICS = "hadoop-metrics2";

  /** The uses that the patch {@code metrics-plugins} serves, also through its own libraries. */
  private static final Pattern BRIDGED_FOR_METRICS =
      Pattern.compile(
          ", (org\\.apache\\.commons\\.(configuration|lang)\\.|\\S+\\.init\\(SubsetConfiguration\\))");

  /** The methods that the patch {@code daemon-plugins} restores, calls, or gives a default. */
  private static final Pattern BRIDGED =
      Pattern.compile(
          ", org\\.apache\\.hadoop\\.\\S+\\.(HdfsAuditLogger\\.logAuditEvent|FsVolumeSpi\\.getBasePath"
              + "|\\w*VolumeChoosingPolicy\\.chooseVolume"
              + "|(YarnAuthorizationProvider|ConfiguredYarnAuthorizer)\\.(check|set)Permission)\\(");

  private final Site site;
  private final Findings findings;

  /** For each class, the settings that name it. */
  private final Map<String, Set<String>> oldNames;

  private final Map<String, Set<String>> newNames;
  private final Set<String> found = new HashSet<>();

  private ClassRules(Site site, Findings findings) throws IOException {
    this.site = site;
    this.findings = findings;
    this.oldNames = namesIn(site.older);
    this.newNames = namesIn(site.newer);
  }

  static void check(Site site, Findings findings) {
    try {
      new ClassRules(site, findings).check();
    } catch (IOException | CrossfadeException | IllegalArgumentException e) {
      // A JVM passes over a damaged jar, and Hadoop over damaged settings for its metrics.
      findings.skip("The classes that the settings name: " + e.getMessage());
    }
  }

  private static Map<String, Set<String>> namesIn(Setup setup) throws IOException {
    Map<String, String> values = metricsSettingsIn(setup.directory.path());
    for (String key : setup.conf.all().keySet()) {
      // Such a service's jar is on HDFS.
      if (setup.conf.isSet(key) && !(key.endsWith(".class") && isRemote(key, setup))) {
        values.put(key, setup.conf.text(key));
      }
    }
    Map<String, Set<String>> names = new TreeMap<>();
    values.forEach(
        (key, value) ->
            Settings.split(value, "[,\\s]").stream()
                .filter(word -> CLASS_NAME.matcher(word).matches())
                .forEach(name -> names.computeIfAbsent(name, first -> new TreeSet<>()).add(key)));
    return names;
  }

  private static boolean isRemote(String key, Setup setup) {
    return setup.conf.isSet(key.replaceFirst("class$", "remote-classpath"));
  }

  private static Map<String, String> metricsSettingsIn(Path directory) throws IOException {
    Map<String, String> values = new TreeMap<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(directory, METRICS + "*.properties")) {
      for (Path file : files) {
        if (Files.isReadable(file)) {
          Properties settings = new Properties();
          try (InputStream in = Files.newInputStream(file)) {
            settings.load(in);
          }
          settings.forEach((key, value) -> values.put(file.getFileName() + ": " + key, "" + value));
        }
      }
    }
    return values;
  }

  private void check() throws IOException {
    check(key -> true, ClassRules::classPathOfDaemons);
    check(key -> KEY_OF_JOBS.matcher(key).matches(), this::classPathOfJobs);
    Set<String> unknown = new TreeSet<>();
    newNames.keySet().stream()
        .filter(name -> !found.contains(name))
        .forEach(name -> unknown.addAll(keysOf(name, newNames, key -> true)));
    if (!unknown.isEmpty()) {
      findings.skip(
          "Classes that neither Hadoop has on this host, in " + Listing.some(unknown, 5) + ".");
    }
  }

  private void check(Predicate<String> isWanted, Function<Setup, Set<String>> classPath)
      throws IOException {
    Set<String> names = new TreeSet<>(oldNames.keySet());
    names.addAll(newNames.keySet());
    names.removeIf(
        name ->
            keysOf(name, oldNames, isWanted).isEmpty()
                && keysOf(name, newNames, isWanted).isEmpty());
    if (names.isEmpty()) {
      return;
    }
    site.upgrade
        .classes(names, jarsOn(classPath, site.older), jarsOn(classPath, site.newer))
        .forEach(
            (name, type) -> {
              if (!type.missingBefore().isPresent() || !type.missingAfter().isPresent()) {
                found.add(name);
                keysOf(name, newNames, isWanted).forEach(key -> checkOnNew(key, name, type));
                keysOf(name, oldNames, isWanted).forEach(key -> checkOnOld(key, name, type));
              }
            });
  }

  private static List<String> keysOf(
      String name, Map<String, Set<String>> names, Predicate<String> isWanted) {
    return names.getOrDefault(name, new TreeSet<>()).stream().filter(isWanted).collect(toList());
  }

  private void checkOnNew(String key, String name, NamedClass type) {
    // A setting may outlive both the class and the code that reads it.
    if (type.missingAfter().isPresent()
        && (key.startsWith(METRICS) || site.newer.release.uses().mayRead(key))) {
      reportMissing(key, name, type.missingAfter().get(), site.newer, type);
    }
    type.brokenUses().stream()
        .filter(
            use -> !(key.startsWith(METRICS) ? BRIDGED_FOR_METRICS : BRIDGED).matcher(use).find())
        .findFirst()
        .ifPresent(
            use ->
                findings.add(
                    Finding.of(
                        FindingType.CLASS_LINKAGE,
                        String.format(
                            "%s names %s, which can fail on %s: %s.", key, name, site.newer, use),
                        "Install a Hadoop 3 build of " + type.jar().get() + ".")));
  }

  private void checkOnOld(String key, String name, NamedClass type) {
    if (type.missingBefore().isPresent()
        && site.older.isHadoop2()
        && site.older.release.uses().surelyReads(key)
        && (site.canDowngrade() || KEY_OF_JOBS.matcher(key).matches())) {
      reportMissing(key, name, type.missingBefore().get(), site.older, type);
    }
  }

  private void reportMissing(
      String key, String name, String missing, Setup lacking, NamedClass type) {
    findings.add(
        Finding.of(
            key.startsWith(METRICS) ? FindingType.METRICS_SINK : FindingType.MISSING_CLASS,
            String.format(
                "%s names %s, and %s lacks %s.",
                key, name, lacking, missing.equals(name) ? "it" : "its supertype " + missing),
            String.format(
                "The other Hadoop has it in %s. Put a build of that jar for %s into %s/lib, or"
                    + " take the class out of the setting.",
                type.jar().map(String::valueOf).orElse("the JDK"),
                lacking,
                lacking.home.jarDirectory(
                    key.startsWith("yarn.") ? HadoopComponent.YARN : HadoopComponent.COMMON))));
  }

  private static Set<String> classPathOfDaemons(Setup setup) {
    Set<String> classPath = new LinkedHashSet<>(setup.home.classPath());
    StartCommands.rolesIn(setup.conf)
        .forEach(role -> classPath.addAll(setup.commands.of(role).classPath()));
    for (String service : setup.conf.list("yarn.nodemanager.aux-services")) {
      String own = setup.conf.text("yarn.nodemanager.aux-services." + service + ".classpath");
      classPath.addAll(Settings.split(own, ":"));
    }
    return classPath;
  }

  /** The plugin turns an entry that lies in one home into that of the container's runtime. */
  private Set<String> classPathOfJobs(Setup setup) {
    Set<String> classPath = new LinkedHashSet<>(setup.home.classPath());
    site.runtimes.stream()
        .filter(runtime -> runtime.home().root().equals(setup.home.root()))
        .map(HadoopRuntime::customClassPath)
        .forEach(classPath::addAll);
    String entries =
        setup.conf.text("mapreduce.application.classpath")
            + ","
            + setup.conf.text("yarn.application.classpath");
    Settings.split(entries, "[,:]").stream()
        .filter(entry -> entry.startsWith("/") && !entry.contains("$") && !isInAHome(entry))
        .forEach(classPath::add);
    return classPath;
  }

  private boolean isInAHome(String entry) {
    return entry.startsWith(site.older.home.root() + "/")
        || entry.startsWith(site.newer.home.root() + "/");
  }

  private static List<Path> jarsOn(Function<Setup, Set<String>> classPath, Setup setup)
      throws IOException {
    return setup.home.jarsOn(new ArrayList<>(classPath.apply(setup))).stream()
        .filter(jar -> jar.toString().endsWith(".jar") && Files.isReadable(jar))
        .distinct()
        .collect(toList());
  }
}
