package scan;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/** Runs code of the named classes of real jars, and prints for each its error or "ok". */
public class RealCalls {
  public static void main(String[] names) throws Exception {
    for (String name : names) {
      try {
        run(Class.forName(name));
        System.out.println("ok");
      } catch (InvocationTargetException e) {
        System.out.println(e.getCause());
      } catch (LinkageError e) {
        System.out.println(e);
      }
    }
    System.exit(0);
  }

  @SuppressWarnings("unchecked")
  private static void run(Class<?> type) throws Exception {
    switch (type.getSimpleName()) {
      case "TeraRecordWriter":
        Configuration conf = new Configuration();
        conf.setBoolean("mapreduce.terasort.final.sync", true);
        TaskAttemptContextImpl task = new TaskAttemptContextImpl(conf, new TaskAttemptID());
        Object out = new FSDataOutputStream(new ByteArrayOutputStream(), null);
        ((RecordWriter<?, ?>) create(type, out, task)).close(task);
        break;
      case "KerberosNameShim":
        call(create(type, create(type.getEnclosingClass()), "a@B"), "getDefaultRealm");
        break;
      case "HiveRoleGrant":
        ((Comparable<Object>) grant(type)).compareTo(grant(type));
        break;
      case "LruBlockCache":
        create(type, 1L << 20, 1024L).toString();
        break;
      case "ScannerIdGenerator":
        Class<?> server = Class.forName("org.apache.hadoop.hbase.ServerName");
        create(type, server.getMethod("valueOf", String.class).invoke(null, "localhost,1,1"));
        break;
      case "InvokerGenerator":
        call(
            create(type, "java.lang.Math", "random", ""),
            "generateInvokerFunctionBytecode",
            "Random",
            Math.class.getMethod("random"),
            true,
            new Class<?>[0]);
        break;
      default:
        throw new IllegalArgumentException(type.getName());
    }
  }

  private static Object grant(Class<?> type) throws Exception {
    Object grant = create(type);
    for (String name : "RoleName PrincipalName PrincipalType Grantor GrantorType".split(" ")) {
      call(grant, "set" + name, "a");
    }
    return grant;
  }

  private static Object create(Class<?> type, Object... arguments) throws Exception {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (constructor.getParameterCount() == arguments.length
          && (arguments.length < 2 || constructor.getParameterTypes()[1] != Configuration.class)) {
        constructor.setAccessible(true);
        return constructor.newInstance(arguments);
      }
    }
    throw new NoSuchMethodException(type.getName());
  }

  private static void call(Object target, String name, Object... arguments) throws Exception {
    for (Method method : target.getClass().getDeclaredMethods()) {
      if (method.getName().equals(name)) {
        method.setAccessible(true);
        method.invoke(target, arguments);
        return;
      }
    }
    throw new NoSuchMethodException(name);
  }
}
