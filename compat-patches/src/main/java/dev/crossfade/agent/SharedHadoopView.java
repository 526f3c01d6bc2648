package dev.crossfade.agent;

import static dev.crossfade.agent.ClassFiles.isHadoops;
import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/**
 * The class files that an isolating loader really uses. Spark's loader for Hive takes Hadoop's
 * classes from Spark, while its own files show another Hadoop or none.
 */
final class SharedHadoopView extends ClassLoader {
  /** In every Hadoop, never patched, and with no supertype whose loading could be under way. */
  static final String LANDMARK = "org/apache/hadoop/io/Writable";

  private final WeakReference<ClassLoader> isolated;
  private final WeakReference<ClassLoader> shared;

  private SharedHadoopView(ClassLoader isolated, ClassLoader shared) {
    super(null);
    this.isolated = new WeakReference<>(isolated);
    this.shared = new WeakReference<>(shared);
  }

  /**
   * Usually the loader itself, which is about to define this class. A view does not keep it alive.
   */
  static ClassLoader viewOf(ClassLoader loader, String type) {
    if (isHadoops(type) || loader == getSystemClassLoader()) {
      return loader;
    }
    ClassLoader hadoop = hadoopLoaderOf(loader, type);
    return hadoop == null || hadoop == loader ? loader : new SharedHadoopView(loader, hadoop);
  }

  /** The loader of the Hadoop that is used by this loader, which is about to define this class. */
  static @Nullable ClassLoader hadoopLoaderOf(ClassLoader loader, String type) {
    try {
      return type.equals(LANDMARK)
          ? loader
          : Class.forName(LANDMARK.replace('/', '.'), false, loader).getClassLoader();
    } catch (ClassNotFoundException noHadoop) {
      return null;
    }
  }

  @Override
  public @Nullable URL getResource(String file) {
    ClassLoader own = requireNonNull(isolated.get());
    ClassLoader hadoop = requireNonNull(shared.get());
    // A part of Hadoop that is not shared, such as a tool, is still the loader's own.
    URL found = (isHadoops(file) ? hadoop : own).getResource(file);
    return found != null ? found : (isHadoops(file) ? own : hadoop).getResource(file);
  }
}
