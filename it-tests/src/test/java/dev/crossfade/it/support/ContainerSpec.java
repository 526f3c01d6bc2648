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
public final class ContainerSpec {
  final Map<String, String> environment = new HashMap<>();
  final Map<String, LocalResource> resources = new HashMap<>();
  final List<String> arguments = new ArrayList<>();
  final List<Consumer<ApplicationSubmissionContext>> changes = new ArrayList<>();
  String user = "alice";
  String command;

  /** A container with the class path that stock clients give. */
  public ContainerSpec() {
    environment.put(
        "CLASSPATH", String.join(":", YarnConfiguration.DEFAULT_YARN_APPLICATION_CLASSPATH));
  }

  public static ContainerSpec requesting(String runtime) {
    return new ContainerSpec().env("CROSSFADE_RUNTIME", runtime);
  }

  public ContainerSpec env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public ContainerSpec classPathFirst(String entries) {
    return env("CLASSPATH", entries + ":" + environment.get("CLASSPATH"));
  }

  public ContainerSpec resource(String link, LocalResource resource) {
    resources.put(link, resource);
    return this;
  }

  public ContainerSpec argument(String argument) {
    arguments.add(argument);
    return this;
  }

  /** Runs this in place of {@code probe.sh}. */
  public ContainerSpec command(String line) {
    command = line;
    return this;
  }

  public ContainerSpec user(String name) {
    user = name;
    return this;
  }

  public ContainerSpec unmanaged() {
    return with(application -> application.setUnmanagedAM(true));
  }

  public ContainerSpec with(Consumer<ApplicationSubmissionContext> change) {
    changes.add(change);
    return this;
  }
}
