package dev.crossfade.it.schedulers;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Remote;
import dev.crossfade.patch.interop.scheduler.CommitWarnings;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A JVM of one Hadoop, which runs one ResourceManager after another. */
public interface SchedulerJvm {
  String WARNINGS = "warnings.log";

  /** How {@link #submit} begins its answer if the application was not accepted. */
  String REJECTED = "rejected: ";

  /** Hadoop 2 is stock, and Hadoop 3 has the agent. It needs the sandbox to itself. */
  static SchedulerJvm start(Sandbox sandbox, String version) throws IOException {
    return start(sandbox, version, client -> {});
  }

  static SchedulerJvm start(Sandbox sandbox, String version, Consumer<Client> additions)
      throws IOException {
    Path logging =
        Files.writeString(
            sandbox.directory().resolve("log4j.properties"),
            """
            log4j.rootLogger=OFF
            log4j.logger.%s=WARN,file
            log4j.appender.file=org.apache.log4j.FileAppender
            log4j.appender.file.file=%s
            log4j.appender.file.layout=org.apache.log4j.SimpleLayout
            """
                .formatted(CommitWarnings.LOGGER, sandbox.directory().resolve(WARNINGS)));
    Client client =
        sandbox
            .set("hadoop.user.group.static.mapping.overrides", Submission.GROUPS)
            .set("yarn.acl.enable", "true")
            .set("yarn.admin.acl", "admin")
            .set("yarn.scheduler.maximum-allocation-vcores", "8")
            .set("yarn.resourcemanager.recovery.enabled", "false")
            .client(Hadoops.release(version))
            .addJavaOption("-Dlog4j.configuration=" + logging.toUri())
            .addJavaOption("-Dsandbox=" + sandbox.directory());
    if (!version.startsWith("2.")) {
      client.addJavaOption(Hadoops.AGENT).addJavaOption("-Dproc_resourcemanager");
    }
    additions.accept(client);
    return Remote.start(client, SchedulerJvm.class, LoneResourceManager.class);
  }

  /** Stops the last ResourceManager and starts one. Returns why it does not start, or nothing. */
  String start(SchedulerFile file, Map<String, String> settings) throws Exception;

  /** Returns why it refuses the file, or nothing. */
  String reload(SchedulerFile file) throws Exception;

  /**
   * Returns the application's queue, as {@link #describe} does and as clients are told, or why it
   * was rejected.
   */
  String submit(Submission submission) throws Exception;

  /** The queue's path, kind and limits, or nothing if there is no such queue. */
  String describe(String queue) throws Exception;

  /** What {@link #submit} would say now of each application, in the order of submission. */
  List<String> applications() throws Exception;

  /** Lets a node report until an application gets a container. */
  void awaitContainer() throws Exception;

  /** What it logged about the commit while it started. */
  List<String> warnings();
}
