package dev.crossfade.yarn.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Field;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainersLauncher;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMLeveldbStateStoreService;
import org.iq80.leveldb.DB;

/** What Hadoop has no API for. These private names are the same on every supported line. */
final class NodeManagerInternals {
  final Context context;
  private final Service dispatcher;

  NodeManagerInternals(ContainersLauncher launcher) {
    context = (Context) read(ContainersLauncher.class, "context", launcher);
    dispatcher = (Service) read(ContainersLauncher.class, "dispatcher", launcher);
  }

  /** A stop ends the handling of containers' events first, and only then interrupts launches. */
  boolean hasStoppedHandlingContainers() {
    return dispatcher.isInState(Service.STATE.STOPPED);
  }

  /** The store's own methods would have to remove the whole container, and store it again. */
  void markNotLaunched(String container) {
    DB db = (DB) read(NMLeveldbStateStoreService.class, "db", context.getNMStateStore());
    db.delete(("ContainerManager/containers/" + container + "/launched").getBytes(UTF_8));
  }

  private static Object read(Class<?> type, String name, Object owner) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "Crossfade cannot recover interrupted launches on this Hadoop version, because it cannot"
              + " read "
              + type.getName()
              + "."
              + name,
          e);
    }
  }
}
