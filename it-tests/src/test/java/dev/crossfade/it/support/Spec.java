package dev.crossfade.it.support;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** What a test asks of a container, and of the application if that is its ApplicationMaster. */
public final class Spec {
  final Map<String, String> environment = new HashMap<>();
  final Map<String, LocalResource> resources = new HashMap<>();
  final List<String> arguments = new ArrayList<>();
  final List<Consumer<ApplicationSubmissionContext>> changes = new ArrayList<>();
  String user = "alice";
  String command;

  /** A container with the class path that stock clients give. */
  public Spec() {
    environment.put(
        "CLASSPATH", String.join(":", YarnConfiguration.DEFAULT_YARN_APPLICATION_CLASSPATH));
  }

  public static Spec requesting(String runtime) {
    return new Spec().env("CROSSFADE_RUNTIME", runtime);
  }

  public Spec env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Spec classPathFirst(String entries) {
    return env("CLASSPATH", entries + ":" + environment.get("CLASSPATH"));
  }

  public Spec resource(String link, LocalResource resource) {
    resources.put(link, resource);
    return this;
  }

  public Spec argument(String argument) {
    arguments.add(argument);
    return this;
  }

  /** Runs this in place of {@code probe.sh}. */
  public Spec command(String line) {
    command = line;
    return this;
  }

  public Spec user(String name) {
    user = name;
    return this;
  }

  public Spec unmanaged() {
    return with(application -> application.setUnmanagedAM(true));
  }

  public Spec with(Consumer<ApplicationSubmissionContext> change) {
    changes.add(change);
    return this;
  }
}
