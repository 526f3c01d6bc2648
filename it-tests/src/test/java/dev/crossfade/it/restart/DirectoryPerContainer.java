package dev.crossfade.it.restart;

import java.io.File;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.nodemanager.util.DefaultLCEResourcesHandler;

/** Fails a launch whose directory exists, as Hadoop's handlers of cgroups do. */
@SuppressWarnings("deprecation") // The only kind of handler that every version loads by name.
public final class DirectoryPerContainer extends DefaultLCEResourcesHandler {
  @Override
  public void preExecute(ContainerId container, Resource size) {
    if (!directoryOf(container).mkdirs()) {
      throw new IllegalStateException("Failed to create " + directoryOf(container));
    }
  }

  @Override
  public void postExecute(ContainerId container) {
    directoryOf(container).delete();
  }

  private File directoryOf(ContainerId container) {
    return new File(getConf().get("hadoop.tmp.dir"), "cgroups/" + container);
  }
}
