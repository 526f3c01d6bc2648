package dev.crossfade.yarn.pin;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.state.PinMetadata;
import dev.crossfade.selector.state.PinMetadataStore;
import dev.crossfade.selector.state.RemoteFailures;
import dev.crossfade.selector.state.StateDirectory;
import dev.crossfade.yarn.node.NodeSettings;
import java.io.IOException;
import java.util.NavigableSet;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's client of the state directory. It checks the directory before the first use, and
 * again whenever it is no longer the one that the node knew. It takes no lock, as each repair may
 * be made twice.
 */
public final class StateDirectoryClient {
  private static final Logger LOG = LoggerFactory.getLogger(StateDirectoryClient.class);

  /** Calls to the file system. */
  interface Call<T> {
    T in(StateDirectory state) throws IOException;
  }

  /** What this node gives an application that has no pin. */
  final Optional<HadoopRuntime> unpinnedRuntime;

  private final ClusterClients clients;
  private final LocalStateCopy copy;
  private final CurrentPolicy policy;
  private volatile boolean checked;

  public StateDirectoryClient(
      ClusterClients clients, NodeSettings settings, LocalStateCopy copy, CurrentPolicy policy) {
    this.clients = clients;
    this.unpinnedRuntime = settings.runtimeOfUnpinned();
    this.copy = copy;
    this.policy = policy;
  }

  /** For observe-only mode: the same check, and nothing is written. */
  public void check() throws IOException {
    if (!checked) {
      clients.stateDirectory().check(ClusterClients.daemonName());
      checked = true;
    }
  }

  /** The directory, once it exists and is known to be out of the reach of jobs. */
  public StateDirectory prepared() throws IOException {
    StateDirectory state = clients.stateDirectory();
    if (!checked) {
      prepare(state);
    }
    return state;
  }

  <T> T call(Call<T> call) throws IOException {
    StateDirectory state = prepared();
    try {
      return call.in(state);
    } catch (IOException e) {
      throw explained(state, e);
    }
  }

  private IOException explained(StateDirectory state, IOException failure) throws IOException {
    try {
      return state.explained(ClusterClients.daemonName(), failure);
    } catch (CrossfadeException refusal) {
      checked = false;
      throw refusal;
    }
  }

  private void prepare(StateDirectory state) throws IOException {
    try {
      state.prepare(ClusterClients.daemonName());
    } catch (CrossfadeException refusal) {
      if (isLost(state)) {
        // Someone may be between the two commands that make it again.
        throw new LaunchDelayException("The state directory was lost", refusal);
      }
      throw refusal;
    }
    checked = true;
    LOG.info("The state directory {} is ready", state.root());
  }

  private boolean isLost(StateDirectory state) {
    try {
      return !copy.generations().isEmpty()
          && new PinMetadataStore(state).read().generations().isEmpty();
    } catch (IOException | CrossfadeException refusedToo) {
      return false;
    }
  }

  /**
   * Reads the metadata in one call, and repairs it if the directory has lost what this node saw.
   */
  PinMetadata metadata() throws IOException {
    NavigableSet<Long> remembered = copy.generations();
    PinMetadata found = call(state -> new PinMetadataStore(state).read());
    if (!remembered.isEmpty() && !found.generations().equals(remembered)) {
      checked = false;
    }
    PinMetadata current = call(state -> repaired(found, remembered, new PinMetadataStore(state)));
    copy.addGenerations(current.generations());
    return current;
  }

  private PinMetadata repaired(
      PinMetadata found, NavigableSet<Long> remembered, PinMetadataStore store) throws IOException {
    PinMetadata current = found;
    if (!found.generations().containsAll(remembered)) {
      LOG.error(
          "The state directory has lost its pins. Nodes are writing back those that they hold");
      restorePolicy();
      current = store.restore(found, remembered);
    } else if (found.generations().isEmpty()) {
      current = store.restore(found, remembered);
    }
    try {
      return store.confirmUnpinned(current, unpinnedRuntime) ? store.read() : current;
    } catch (IOException e) {
      if (RemoteFailures.refusesWrites(e)) {
        return current;
      }
      throw e;
    }
  }

  /** It goes first, for nodes that have no copy. It needs DataNodes, so pins do not wait for it. */
  private void restorePolicy() {
    try {
      policy.synchronize();
    } catch (IOException e) {
      LOG.warn("Cannot restore the published policy yet: {}", e.toString());
    }
  }

  /** The newest generation that this node has seen, or 0. */
  long generation() {
    NavigableSet<Long> seen = copy.generations();
    return seen.isEmpty() ? 0 : seen.last();
  }

  boolean isChecked() {
    return checked;
  }

  String cluster() {
    return clients.cluster;
  }
}
