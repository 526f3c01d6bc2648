package dev.crossfade.checks.conf;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.agent.PatchPlan;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.conf.Setting;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;
import org.jspecify.annotations.Nullable;

/**
 * One Hadoop's own view of configuration. Its {@code Configuration} class runs in a class loader of
 * its own, so the parser, the defaults and the deprecations are that release's.
 */
public final class Release {
  private static final String CONFIGURATION = "org.apache.hadoop.conf.Configuration";

  /** Each adds its default file, its site file and its deprecations as it is initialized. */
  private static final List<String> CONTRIBUTORS =
      Arrays.asList(
          "org.apache.hadoop.hdfs.HdfsConfiguration",
          "org.apache.hadoop.yarn.conf.YarnConfiguration",
          "org.apache.hadoop.mapred.JobConf");

  private final HadoopVersion version;
  private final List<Path> jars;
  private final ClassLoader loader;
  private final Class<?> configuration;
  private final Map<String, List<String>> renames = new TreeMap<>();
  private final Map<String, List<String>> formerNames = new HashMap<>();
  private final Map<String, Set<Getter>> getters = new ConcurrentHashMap<>();
  private @Nullable KeyUses uses;
  private @Nullable EffectiveSettings defaults;

  private Release(HadoopVersion version, List<Path> jars, ClassLoader loader) {
    this.version = version;
    this.jars = jars;
    this.loader = loader;
    this.configuration = inside(this::initialize);
  }

  /** Loads them side by side. */
  public static List<Release> inAll(List<HadoopHome> homes) {
    return homes.parallelStream().map(Release::in).collect(toList());
  }

  private static Release in(HadoopHome home) {
    try {
      // The components share libraries, and SLF4J complains of a second copy of its binding.
      Map<Path, Path> byName = new LinkedHashMap<>();
      home.jarsOn(home.classPath()).forEach(jar -> byName.putIfAbsent(jar.getFileName(), jar));
      List<Path> jars = new ArrayList<>(byName.values());
      return new Release(home.version(), jars, PatchPlan.loaderOf(jars));
    } catch (IOException e) {
      throw new CrossfadeException("cannot read the Hadoop home " + home.root() + ": " + e, e);
    }
  }

  /** The client inside this command. It lacks HDFS's defaults, which come with the daemons' jar. */
  public static Release builtIn() {
    return new Release(
        HadoopVersion.of(VersionInfo.getVersion()),
        Collections.singletonList(OwnJars.jarOf(Configuration.class)),
        Configuration.class.getClassLoader());
  }

  private Class<?> initialize() throws ReflectiveOperationException {
    if (loader.getResource("org/apache/log4j/LogManager.class") != null) {
      // As it starts, log4j would print the trace of an error that this class reports anyway.
      loader
          .loadClass("org.apache.log4j.helpers.LogLog")
          .getMethod("setQuietMode", boolean.class)
          .invoke(null, true);
      Object logs =
          loader
              .loadClass("org.apache.log4j.LogManager")
              .getMethod("getLoggerRepository")
              .invoke(null);
      logs.getClass().getMethod("setThreshold", String.class).invoke(logs, "OFF");
    }
    for (String contributor : CONTRIBUTORS) {
      Class.forName(contributor, true, loader);
    }
    Class<?> type = loader.loadClass(CONFIGURATION);
    // No release has a public way to list its deprecations.
    Object context =
        requireNonNull(((AtomicReference<?>) field(type, null, "deprecationContext")).get());
    for (Map.Entry<?, ?> entry :
        ((Map<?, ?>) field(context.getClass(), context, "deprecatedKeyMap")).entrySet()) {
      Object info = entry.getValue();
      renames.put(
          (String) entry.getKey(),
          Arrays.asList((String[]) field(info.getClass(), info, "newKeys")));
    }
    renames.forEach(
        (former, names) ->
            names.forEach(
                name -> formerNames.computeIfAbsent(name, same -> new ArrayList<>()).add(former)));
    return type;
  }

  private static Object field(Class<?> type, @Nullable Object owner, String name)
      throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }

  /** What this Hadoop makes of a directory. */
  public EffectiveSettings read(ConfDirectory directory) throws IOException {
    ClassLoader withDirectory = directory.onClassPath(loader);
    List<String> otherFiles = directory.otherFiles();
    try {
      return inside(
          () -> {
            Object conf = configuration.getConstructor().newInstance();
            configuration
                .getMethod("setClassLoader", ClassLoader.class)
                .invoke(conf, withDirectory);
            for (String file : otherFiles) {
              configuration.getMethod("addResource", String.class).invoke(conf, file);
            }
            return settingsOf(conf);
          });
    } catch (CrossfadeException e) {
      throw e.at(directory.toString());
    }
  }

  private EffectiveSettings settingsOf(Object conf) throws ReflectiveOperationException {
    Method get = configuration.getMethod("get", String.class);
    Method sourcesOf = configuration.getMethod("getPropertySources", String.class);
    List<String> keys = new ArrayList<>();
    ((Iterable<?>) conf).forEach(entry -> keys.add((String) ((Map.Entry<?, ?>) entry).getKey()));
    Set<?> finals = (Set<?>) configuration.getMethod("getFinalParameters").invoke(conf);
    Map<String, Setting> settings = new HashMap<>();
    for (String key : keys) {
      String[] sources = (String[]) sourcesOf.invoke(conf, key);
      String value = valueOf(get, conf, key);
      if (value != null) {
        String source = sources == null ? "" : sources[sources.length - 1];
        settings.put(key, new Setting(value, source, finals.contains(key)));
      }
    }
    return new EffectiveSettings(settings);
  }

  /** Hadoop fails on variables in a loop only where that key is read, and then prints its value. */
  private @Nullable String valueOf(Method get, Object conf, String key)
      throws ReflectiveOperationException {
    try {
      return (String) get.invoke(conf, key);
    } catch (InvocationTargetException loop) {
      return (String) configuration.getMethod("getRaw", String.class).invoke(conf, key);
    }
  }

  public HadoopVersion version() {
    return version;
  }

  /** Each deprecated key, with those that it stands for. */
  public Map<String, List<String>> renames() {
    return Collections.unmodifiableMap(renames);
  }

  /** Whether one of its default files gives the key a value, or has it as a variable in one. */
  public boolean defaultsName(String key) {
    String variable = "${" + key + "}";
    return defaults().find(key).filter(Setting::isDefault).isPresent()
        || defaults().all().values().stream()
            .anyMatch(setting -> setting.value().contains(variable));
  }

  /** Whether a daemon runs this release, as far as the keys of its core-default.xml show. */
  public boolean hasDefaultsOf(EffectiveSettings daemon) {
    return coreDefaultsOf(daemon).allMatch(key -> defaults().find(key).isPresent())
        && coreDefaultsOf(defaults()).allMatch(key -> daemon.find(key).isPresent());
  }

  private Stream<String> coreDefaultsOf(EffectiveSettings conf) {
    return conf.all().entrySet().stream()
        .filter(entry -> entry.getValue().source().equals("core-default.xml"))
        .map(Map.Entry::getKey)
        .filter(key -> !renames.containsKey(key));
  }

  private synchronized EffectiveSettings defaults() {
    if (defaults == null) {
      defaults = inside(() -> settingsOf(configuration.getConstructor().newInstance()));
    }
    return defaults;
  }

  /** The first call reads all of Hadoop's classes. */
  public synchronized KeyUses uses() {
    if (uses == null) {
      uses = new KeyUses(new HadoopClasses(jars, loader));
    }
    return uses;
  }

  /** Every way in which its code reads the key, under any of the key's names. */
  Set<Getter> gettersOf(String key) {
    return getters.computeIfAbsent(
        key,
        same -> {
          Set<String> names = new HashSet<>(renames.getOrDefault(key, Collections.emptyList()));
          names.add(key);
          names.addAll(formerNames.getOrDefault(key, Collections.emptyList()));
          return names.stream().flatMap(name -> uses().gettersOf(name).stream()).collect(toSet());
        });
  }

  /** What this release's getter makes of the text. Empty if it is of no use to it. */
  Optional<Object> read(Getter getter, String text) {
    return inside(() -> getter.read(configuration, text));
  }

  /** Hadoop and its logging find their resources through the thread's class loader. */
  private <T> T inside(Callable<T> work) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return work.call();
    } catch (Exception | LinkageError e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new CrossfadeException(this + " cannot read its configuration: " + cause, e);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Override
  public String toString() {
    return "Hadoop " + version;
  }
}
