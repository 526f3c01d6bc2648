package dev.crossfade.it.hdfs.history;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.it.support.KeyStores;
import dev.crossfade.it.support.Remote;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;

/** A JVM of one Hadoop, which runs one NameNode after another. */
public interface NameNodeJvm {
  static NameNodeJvm start(Sandbox sandbox, Distribution hadoop, String... options)
      throws IOException {
    Path quiet =
        Files.writeString(sandbox.directory().resolve("quiet.properties"), "log4j.threshold=OFF");
    // A NameNode sizes its maps by the heap.
    Client client =
        sandbox
            .client(hadoop)
            .addJar(OwnJars.jarOf(Wait.class))
            .addJavaOption("-Xmx160m")
            .addJavaOption(KeyStores.FILTER);
    client.addJavaOption("-Dlog4j.configuration=" + quiet.toUri());
    List.of(options).forEach(client::addJavaOption);
    return Remote.start(client, NameNodeJvm.class, HistoryPlayer.class);
  }

  void format(String storage) throws IOException;

  /** Stops the last NameNode, and starts one on a copy of this storage and its replicas. */
  void load(String storage) throws IOException;

  /** Loads a storage, plays a random history, and returns its lines. */
  List<String> playRandom(String storage, long seed, int length) throws IOException;

  /** Loads a storage, plays a history, and returns the errors of the lines that failed. */
  List<String> play(String storage, List<String> history) throws IOException;

  void saveNamespace() throws IOException;

  /** Copies the storage, with its open segment of edits, and the replicas. */
  void copyTo(String storage) throws IOException;

  /**
   * See {@link NamespaceView}. Also has the faults that this NameNode has shown while it played.
   */
  SortedMap<String, String> view() throws IOException;

  /** The methods of {@code ClientProtocol} that are not read-only, and that no history covered. */
  Set<String> uncoveredMethods();
}
