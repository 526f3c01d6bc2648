package dev.crossfade.it.support;

import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Wait;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintWriter;
import java.io.Serializable;
import java.io.StringWriter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/**
 * An object in a client's JVM, which a test calls through an interface. Many steps then share one
 * start of a stock Hadoop. The JVM ends with its sandbox.
 */
public final class Remote implements InvocationHandler {
  private static final int POLL_MILLIS = 200;

  private final ServerSocket listener;
  private final JavaProcess process;
  private ObjectOutputStream calls;
  private ObjectInputStream answers;

  private Remote(ServerSocket listener, JavaProcess process) {
    this.listener = listener;
    this.process = process;
  }

  /** Returns at once. What the program throws comes back as an IOException with its trace. */
  public static <T> T start(Client client, Class<T> api, Class<? extends T> program)
      throws IOException {
    ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    JavaProcess process =
        client
            .addJar(OwnJars.jarOf(program))
            .run(
                Program.class.getName(),
                program.getName(),
                String.valueOf(listener.getLocalPort()));
    return api.cast(
        Proxy.newProxyInstance(
            api.getClassLoader(), new Class<?>[] {api}, new Remote(listener, process)));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
    if (method.getDeclaringClass() == Object.class) {
      return method.invoke(this, arguments);
    }
    if (calls == null) {
      connect();
    }
    calls.writeObject(new Call(method.getName(), method.getParameterTypes(), arguments));
    calls.flush();
    Object answer = answers.readObject();
    if (answer instanceof Failure failure) {
      throw new IOException(failure.trace());
    }
    return answer;
  }

  private void connect() throws IOException {
    try (listener) {
      listener.setSoTimeout(POLL_MILLIS);
      Wait.until(
          "the program to connect",
          () -> {
            if (!process.isAlive()) {
              throw new IllegalStateException("The program ended: " + process.output());
            }
            Socket socket = listener.accept();
            socket.setTcpNoDelay(true);
            calls = new ObjectOutputStream(socket.getOutputStream());
            answers = new ObjectInputStream(socket.getInputStream());
            return true;
          });
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Call(String method, Class<?>[] types, Object[] arguments)
      implements Serializable {}

  private record Failure(String trace) implements Serializable {}

  /** The other end. */
  public static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws Exception {
      // Hadoop's threads would keep the JVM, and the test, waiting.
      Thread.currentThread()
          .setUncaughtExceptionHandler(
              (thread, failure) -> {
                failure.printStackTrace();
                System.exit(1);
              });
      Object program = Class.forName(arguments[0]).getConstructor().newInstance();
      try (Socket socket =
          new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[1]))) {
        socket.setTcpNoDelay(true);
        ObjectOutputStream answers = new ObjectOutputStream(socket.getOutputStream());
        ObjectInputStream calls = new ObjectInputStream(socket.getInputStream());
        while (true) {
          answers.writeObject(answer(program, (Call) calls.readObject()));
          answers.reset();
          answers.flush();
        }
      }
    }

    private static Object answer(Object program, Call call) throws ReflectiveOperationException {
      try {
        return program
            .getClass()
            .getMethod(call.method(), call.types())
            .invoke(program, call.arguments());
      } catch (InvocationTargetException e) {
        StringWriter trace = new StringWriter();
        e.getCause().printStackTrace(new PrintWriter(trace));
        return new Failure(trace.toString());
      }
    }
  }
}
