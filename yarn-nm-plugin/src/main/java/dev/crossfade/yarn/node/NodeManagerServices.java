package dev.crossfade.yarn.node;

import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.service.ServiceStateChangeListener;

/** Reaches the services of a NodeManager that Hadoop does not hand to a container executor. */
public final class NodeManagerServices {
  private NodeManagerServices() {}

  /** Runs the action once, when the service of this type and configuration is initialized. */
  public static <T extends Service> void whenInitialized(
      Class<T> type, Configuration conf, Consumer<T> action) {
    AbstractService.registerGlobalListener(
        new ServiceStateChangeListener() {
          @Override
          public void stateChanged(Service service) {
            if (type.isInstance(service) && service.getConfig() == conf) {
              AbstractService.unregisterGlobalListener(this);
              action.accept(type.cast(service));
            }
          }
        });
  }
}
