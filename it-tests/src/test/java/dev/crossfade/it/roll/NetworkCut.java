package dev.crossfade.it.roll;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.NoRouteToHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.matcher.ElementMatchers;

/**
 * An agent for {@code crossfade rehearse} that cuts the roll off from the cluster for a minute,
 * from the moment when the first DataNode is down for its upgrade. Each new connection and each RPC
 * then fails. The threads that submit and check the jobs stand for users, and keep their network.
 */
public final class NetworkCut {
  static final String REFUSED = "The network is cut, and has refused a call of ";

  /** How the advice in the JDK's own class reaches this one. */
  public static final Callable<Void> CHECK = NetworkCut::check;

  private static final Duration LENGTH = Duration.ofMinutes(1);
  private static final AtomicReference<Instant> END = new AtomicReference<>();
  private static final ThreadLocal<Boolean> IS_USER = new InheritableThreadLocal<>();

  private NetworkCut() {}

  /** Writes the agent's jar into a directory, and returns the JVM's option for it. */
  static String agentIn(Path directory) throws IOException {
    Manifest manifest = new Manifest();
    Attributes main = manifest.getMainAttributes();
    main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    main.putValue("Premain-Class", NetworkCut.class.getName());
    main.putValue("Can-Retransform-Classes", "true");
    main.put(
        Attributes.Name.CLASS_PATH,
        OwnJars.jarOf(NetworkCut.class).toUri() + " " + OwnJars.jarOf(ByteBuddy.class).toUri());
    Path jar = directory.resolve("network-cut.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return "-javaagent:" + jar;
  }

  public static void premain(String arguments, Instrumentation instrumentation) {
    // Each HTTP request then has to connect.
    System.setProperty("http.keepAlive", "false");
    AgentBuilder agent =
        new AgentBuilder.Default()
            .disableClassFormatChanges()
            .with(AgentBuilder.RedefinitionStrategy.RETRANSFORMATION)
            .with(AgentBuilder.Listener.StreamWriting.toSystemError().withErrorsOnly())
            .ignore(ElementMatchers.none());
    agent = advise(agent, "dev.crossfade.sandbox.Daemon", "switchTo", Begin.class);
    agent = advise(agent, "dev.crossfade.roll.rehearsal.Jobs", "run", AsUser.class);
    agent = advise(agent, "sun.nio.ch.Net", "connect", Refuse.class);
    agent = advise(agent, "org.apache.hadoop.ipc.Client", "call", Refuse.class);
    agent.installOn(instrumentation);
  }

  private static AgentBuilder advise(
      AgentBuilder agent, String type, String method, Class<?> advice) {
    return agent
        .type(named(type))
        .transform(
            (builder, description, loader, module, domain) ->
                builder.visit(Advice.to(advice).on(named(method))));
  }

  public static void begin(Role switched) {
    if (switched == Role.DATA_NODE) {
      END.compareAndSet(null, Instant.now().plus(LENGTH));
    }
  }

  public static void actAsUser(boolean isUser) {
    IS_USER.set(isUser);
  }

  private static Void check() throws NoRouteToHostException {
    if (END.get() != null
        && Instant.now().isBefore(END.get())
        && !Boolean.TRUE.equals(IS_USER.get())) {
      System.err.println(REFUSED + Thread.currentThread().getName());
      throw new NoRouteToHostException("No route to host");
    }
    return null;
  }

  static final class Begin {
    @Advice.OnMethodExit
    static void exit(@Advice.FieldValue("role") Role role) {
      begin(role);
    }
  }

  static final class AsUser {
    @Advice.OnMethodEnter
    static void enter() {
      actAsUser(true);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit() {
      actAsUser(false);
    }
  }

  static final class Refuse {
    @Advice.OnMethodEnter
    static void enter() throws Exception {
      Class<?> cut =
          ClassLoader.getSystemClassLoader().loadClass("dev.crossfade.it.roll.NetworkCut");
      ((Callable<?>) cut.getField("CHECK").get(null)).call();
    }
  }
}
