package dev.crossfade.checks.doctor.trial;

import dev.crossfade.patch.interop.scheduler.CommitWarnings;
import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.net.unix.DomainSocket;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.service.CompositeService;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.util.ExitUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * The main class of a trial. It starts the daemon whose class it is given as that daemon's own main
 * method does, says how far it came, and ends. It runs on the daemon's class path, so it may use no
 * other class of Crossfade's, and only what all supported Hadoops have.
 */
public final class DaemonStarter {
  /** The variable with the properties that replace the site's. */
  static final String SETTINGS = "CROSSFADE_TRIAL_SETTINGS";

  /** Each path below this in those properties is created as a directory. */
  static final String DIRECTORIES = Confinement.SCRATCH + "/directories/";

  /** Maven Central's jars lack HDFS's web pages, and its daemons insist on their directories. */
  static final String EMPTY_WEBAPPS = Confinement.SCRATCH;

  static final String MARK = "crossfade-trial ";
  static final String STEP = MARK + "step";
  static final String FAILED = MARK + "failed: ";
  static final String METRICS = MARK + "metrics: ";
  static final String SCHEDULER = MARK + "scheduler: ";
  static final String STARTED = MARK + "started";

  private static final int MAX_CAUSES = 20;

  private final Class<?> daemon;
  private final Configuration conf;

  private DaemonStarter(String name) throws ReflectiveOperationException, IOException {
    daemon = Class.forName(name);
    if (name.contains(".hdfs.")) {
      conf = new HdfsConfiguration();
    } else {
      conf = name.contains(".yarn.") ? new YarnConfiguration() : new JobConf();
    }
    Properties settings = new Properties();
    settings.load(new StringReader(System.getenv(SETTINGS)));
    for (String key : settings.stringPropertyNames()) {
      conf.set(key, settings.getProperty(key));
    }
    Matcher directory = Pattern.compile(DIRECTORIES + "[\\w./-]+").matcher(System.getenv(SETTINGS));
    while (directory.find()) {
      Files.createDirectories(Paths.get(directory.group()));
    }
    for (String webapp : Arrays.asList("hdfs", "secondary", "datanode", "journal", "static")) {
      Files.createDirectories(Paths.get(EMPTY_WEBAPPS, "webapps", webapp));
    }
  }

  public static void main(String[] arguments) {
    try {
      System.out.println(STEP);
      ExitUtil.disableSystemExit();
      // Hadoop only logs that it has left out a sink.
      showWarnings("org.apache.hadoop.metrics2.impl.MetricsSystemImpl", METRICS);
      showWarnings(CommitWarnings.LOGGER, SCHEDULER);
      new DaemonStarter(arguments[0]).start();
      if (ExitUtil.terminateCalled()) {
        throw ExitUtil.getFirstExitException();
      }
      System.out.println(STARTED);
    } catch (Throwable failure) {
      System.out.println(FAILED + describe(failure));
    }
    Runtime.getRuntime().halt(0);
  }

  /** The site's own log may go anywhere. */
  private static void showWarnings(String logger, String mark) throws ReflectiveOperationException {
    Properties log = new Properties();
    log.setProperty("log4j.logger." + logger, "WARN,crossfade");
    log.setProperty("log4j.appender.crossfade", "org.apache.log4j.ConsoleAppender");
    log.setProperty("log4j.appender.crossfade.layout", "org.apache.log4j.PatternLayout");
    log.setProperty("log4j.appender.crossfade.layout.ConversionPattern", mark + "%m%n");
    Class.forName("org.apache.log4j.PropertyConfigurator")
        .getMethod("configure", Properties.class)
        .invoke(null, log);
  }

  private void start() throws ReflectiveOperationException {
    UserGroupInformation.setConfiguration(conf);
    switch (daemon.getSimpleName()) {
      case "NameNode":
        // The format and the start register the same metrics, which only this mode allows.
        DefaultMetricsSystem.setMiniClusterMode(true);
        daemon.getMethod("format", Configuration.class).invoke(null, new Configuration(conf));
        System.out.println(STEP);
        create("createNameNode");
        break;
      case "DataNode":
        // In a user namespace, the directories above the socket seem to belong to nobody.
        DomainSocket.disableBindPathValidation();
        create("createDataNode");
        break;
      case "SecondaryNameNode":
        startSecondary();
        break;
      case "JournalNode":
        Object journalNode = daemon.getConstructor().newInstance();
        ((Configurable) journalNode).setConf(conf);
        daemon.getMethod("start").invoke(journalNode);
        break;
      case "DFSZKFailoverController":
        checkFencing(daemon.getMethod("create", Configuration.class).invoke(null, conf));
        break;
      default:
        startService((CompositeService) daemon.getConstructor().newInstance());
        break;
    }
  }

  private void create(String factory) throws ReflectiveOperationException {
    daemon
        .getMethod(factory, String[].class, Configuration.class)
        .invoke(null, new String[0], conf);
  }

  private void startSecondary() throws ReflectiveOperationException {
    Object secondary = daemon.getConstructor(Configuration.class).newInstance(conf);
    // 2.7 has done this in the constructor.
    for (Method method : daemon.getMethods()) {
      if (method.getName().equals("startInfoServer")) {
        method.invoke(secondary);
      }
    }
  }

  /** All that a ZKFC does before it needs ZooKeeper. */
  private void checkFencing(Object controller) throws ReflectiveOperationException {
    Object nameNode = daemon.getMethod("getLocalTarget").invoke(controller);
    nameNode.getClass().getMethod("checkFencingConfigured").invoke(nameNode);
  }

  private void startService(CompositeService service) throws ReflectiveOperationException {
    service.init(new YarnConfiguration(conf));
    System.out.println(STEP);
    if (daemon.getSimpleName().equals("NodeManager")) {
      // That one would wait for the ResourceManager.
      service.getServices().stream()
          .filter(part -> !part.getName().contains("NodeStatusUpdater"))
          .forEach(Service::start);
      return;
    }
    service.start();
    if (daemon.getSimpleName().equals("ResourceManager")) {
      System.out.println(STEP);
      Method activate = daemon.getDeclaredMethod("transitionToActive");
      activate.setAccessible(true);
      activate.invoke(service);
    }
  }

  /** The failure and its causes on one line, without those that a later one only repeats. */
  private static String describe(Throwable failure) {
    List<String> parts = new ArrayList<>();
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
      boolean wraps =
          cause instanceof InvocationTargetException
              || (cause.getCause() != null
                  && cause.getCause().toString().equals(cause.getMessage()));
      if (!wraps) {
        parts.add(cause.toString().replaceAll("\\s+", " ").trim());
      }
      cause = cause.getCause();
    }
    return String.join(", caused by ", parts);
  }
}
