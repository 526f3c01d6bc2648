package dev.crossfade.cli;

import dev.crossfade.cluster.message.MemoryShortage;
import dev.crossfade.cluster.message.UnusableJdk;
import java.util.Optional;

/**
 * The entry point. It needs no library to load, so it starts in a heap that is too small to open
 * their jars, and can say so.
 */
public final class Main implements Thread.UncaughtExceptionHandler {
  private Main() {}

  public static void main(String[] arguments) {
    Main handler = new Main();
    Thread.setDefaultUncaughtExceptionHandler(handler);
    int exitCode = 1;
    try {
      exitCode = Crossfade.commandLine(arguments).execute(arguments);
    } catch (RuntimeException | Error e) {
      handler.uncaughtException(Thread.currentThread(), e);
    } finally {
      // A command's other threads would keep the JVM running.
      System.exit(exitCode);
    }
  }

  static Optional<String> faultOfTheJvm(Throwable failure) {
    Optional<String> shortage = MemoryShortage.behind(failure);
    return shortage.isPresent() ? shortage : UnusableJdk.behind(failure);
  }

  @Override
  public void uncaughtException(Thread thread, Throwable failure) {
    Optional<String> ofTheJvm = faultOfTheJvm(failure);
    if (ofTheJvm.isPresent()) {
      System.err.println("crossfade: " + ofTheJvm.get());
    } else {
      System.err.print("Exception in thread \"" + thread.getName() + "\" ");
      failure.printStackTrace(System.err);
    }
  }
}
