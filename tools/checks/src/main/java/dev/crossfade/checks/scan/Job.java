package dev.crossfade.checks.scan;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job that is to be scanned. Whatever finds the job fills this in. */
public final class Job {
  public final String name;

  /** Null unless the job was taken from the cluster. */
  public @Nullable Application application;

  /** On this host, in class path order. A directory stands for the jars in it. */
  public final List<Path> jars = new ArrayList<>();

  public ClassOrder order;

  /** Whether it is offered the old Hadoop's libraries. */
  public boolean borrows;

  /** Whether it loads a Hadoop of its own, whatever its runtime is. */
  public boolean selfContained;

  /** What it has beside its class path and is left out, each with the reason. */
  public final List<String> leftOut = new ArrayList<>();

  /** Why some or all of its class path is missing from the jars. With any, it cannot pass. */
  public final List<String> missing = new ArrayList<>();

  public Job(String name, ClassOrder order, boolean borrows) {
    this.name = name;
    this.order = order;
    this.borrows = borrows;
  }

  /** Equal for jobs whose scans must give the same result. */
  List<Object> inputs() {
    return Arrays.asList(jars, order, borrows, leftOut, missing);
  }

  /** A running application. Its fields are what {@code --json} prints. */
  public static final class Application {
    public final String id;
    public final String user;
    public final String type;

    /** Null if it has no pin. */
    public final @Nullable String runtime;

    public Application(String id, String user, String type, @Nullable String runtime) {
      this.id = id;
      this.user = user;
      this.type = type;
      this.runtime = runtime;
    }
  }
}
