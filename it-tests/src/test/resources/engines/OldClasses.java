package engines;

import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hdfs.DFSInputStream;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.log.metrics.EventCounter;
import org.apache.hadoop.security.AccessControlException;
import org.apache.log4j.Logger;

/** Built for Hadoop 2.7. Uses the classes that Hadoop 3 has removed, with no cluster. */
public class OldClasses {
  public static void main(String[] arguments) throws Exception {
    try {
      throw new AccessControlException();
    } catch (org.apache.hadoop.fs.permission.AccessControlException e) {
      System.out.println("caught " + e.getMessage());
    }

    DFSInputStream stream = unconnectedStream();
    HdfsDataInputStream in = new HdfsDataInputStream(stream);
    countReads(stream);
    DFSInputStream.ReadStatistics first = in.getReadStatistics();
    countReads(stream);
    List<Long> counts =
        Arrays.asList(
            first.getTotalBytesRead(),
            first.getRemoteBytesRead(),
            first.getTotalLocalBytesRead(),
            first.getTotalShortCircuitBytesRead(),
            first.getTotalZeroCopyBytesRead());
    long later = new DFSInputStream.ReadStatistics(stream.getReadStatistics()).getTotalBytesRead();
    System.out.println("read " + counts + " then " + later);

    Logger log = Logger.getLogger("counted");
    log.addAppender(new EventCounter());
    log.warn("once");
    System.out.println("warnings " + EventCounter.getWarn());

    if (Boolean.getBoolean("open")) {
      try {
        String.class.getDeclaredField("value").setAccessible(true);
      } catch (RuntimeException e) {
        System.out.println(e.getClass().getSimpleName());
      }
    }
  }

  /** The stream's constructor would ask a NameNode. */
  static DFSInputStream unconnectedStream() throws Exception {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Object stream =
        unsafe
            .getMethod("allocateInstance", Class.class)
            .invoke(field(unsafe, "theUnsafe").get(null), DFSInputStream.class);
    Field statistics = field(DFSInputStream.class, "readStatistics");
    statistics.set(stream, statistics.getType().getConstructor().newInstance());
    field(DFSInputStream.class, "infoLock").set(stream, new Object());
    return (DFSInputStream) stream;
  }

  static void countReads(DFSInputStream stream) throws Exception {
    Object statistics = field(DFSInputStream.class, "readStatistics").get(stream);
    String[] kinds = {"Remote", "Local", "ShortCircuit", "ZeroCopy"};
    long[] bytes = {4000, 300, 20, 1};
    for (int i = 0; i < kinds.length; i++) {
      Method add = statistics.getClass().getDeclaredMethod("add" + kinds[i] + "Bytes", long.class);
      add.setAccessible(true);
      add.invoke(statistics, bytes[i]);
    }
  }

  static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  /** Runs the program in a child of a loader that has the given jars, which end with its own. */
  public static class Isolated {
    public static void main(String[] arguments) throws Exception {
      List<URL> jars = new ArrayList<>();
      for (String jar : arguments[0].split(":")) {
        jars.add(new File(jar).toURI().toURL());
      }
      URL[] program = {jars.remove(jars.size() - 1)};
      ClassLoader jdk = ClassLoader.getSystemClassLoader().getParent();
      ClassLoader child = new URLClassLoader(program, new URLClassLoader(jars.toArray(new URL[0]), jdk));
      Thread.currentThread().setContextClassLoader(child);
      Class.forName("engines.OldClasses", true, child)
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    }
  }
}
