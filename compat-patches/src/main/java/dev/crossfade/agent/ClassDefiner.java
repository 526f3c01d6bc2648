package dev.crossfade.agent;

import static java.util.Collections.emptyMap;
import static java.util.Collections.emptySet;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonMap;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Defines a class in any loader. Byte Buddy's injectors can, but a JVM that has the launcher's
 * woven jar is not to start Byte Buddy.
 */
final class ClassDefiner {
  private final Instrumentation instrumentation;
  private volatile @Nullable Method defineClass;

  ClassDefiner(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  static boolean finds(ClassLoader loader, String type) {
    try {
      Class.forName(type.replace('/', '.'), false, loader);
      return true;
    } catch (ClassNotFoundException missing) {
      return false;
    }
  }

  void define(ClassLoader loader, String type, byte[] classFile)
      throws ReflectiveOperationException {
    Method define = defineClass;
    if (define == null) {
      define = openDefineClass();
      defineClass = define;
    }
    try {
      define.invoke(loader, type.replace('/', '.'), classFile, 0, classFile.length);
    } catch (InvocationTargetException e) {
      // Another thread may have been first.
      if (!finds(loader, type)) {
        throw e;
      }
    }
  }

  /** The agent shares its module with the application, to which nothing must be opened. */
  private Method openDefineClass() throws ReflectiveOperationException {
    Method define =
        ClassLoader.class.getDeclaredMethod(
            "defineClass", String.class, byte[].class, int.class, int.class);
    Class<?> opener = new SeparateLoader().copyOf(Opener.class);
    if (!"1.8".equals(System.getProperty("java.specification.version"))) {
      openJavaLangTo(opener);
    }
    opener.getMethod("open", Method.class).invoke(null, define);
    return define;
  }

  private void openJavaLangTo(Class<?> type) throws ReflectiveOperationException {
    Method moduleOf = Class.class.getMethod("getModule");
    Map<String, ?> opens = singletonMap("java.lang", singleton(moduleOf.invoke(type)));
    Class<?> module = moduleOf.getReturnType();
    Instrumentation.class
        .getMethod("redefineModule", module, Set.class, Map.class, Map.class, Set.class, Map.class)
        .invoke(
            instrumentation,
            moduleOf.invoke(ClassLoader.class),
            emptySet(),
            emptyMap(),
            opens,
            emptySet(),
            emptyMap());
  }

  /** Runs in a module of its own. */
  public static final class Opener {
    private Opener() {}

    public static void open(Method method) {
      method.setAccessible(true);
    }
  }

  private static final class SeparateLoader extends ClassLoader {
    SeparateLoader() {
      super(null);
    }

    Class<?> copyOf(Class<?> ours) {
      byte[] file = new ClassFiles(ours.getClassLoader()).read(ours.getName().replace('.', '/'));
      return defineClass(ours.getName(), file, 0, file.length);
    }
  }
}
