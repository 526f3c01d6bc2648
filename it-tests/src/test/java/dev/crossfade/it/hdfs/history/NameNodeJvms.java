package dev.crossfade.it.hdfs.history;

import dev.crossfade.agent.PartialAgent;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.KeyStores;
import dev.crossfade.sandbox.Sandbox;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The JVMs of one pair of releases. Each starts when it is first asked for, and is then shared. */
public final class NameNodeJvms implements Closeable {
  private final Sandbox sandbox;
  private final String older;
  private final String newer;
  private final Map<List<String>, NameNodeJvm> started = new HashMap<>();

  public NameNodeJvms(Path directory, String older, String newer) throws IOException {
    this.older = older;
    this.newer = newer;
    sandbox =
        Sandbox.in(directory)
            .set("dfs.encryption.key.provider.uri", KeyStores.create(directory, "outer", "inner"))
            .set("crossfade.hdfs.old-release", older.substring(0, older.lastIndexOf('.')));
  }

  public NameNodeJvm stockOld() throws IOException {
    return get(older);
  }

  public NameNodeJvm patchedOld() throws IOException {
    return get(older, Hadoops.AGENT);
  }

  public NameNodeJvm stockNew() throws IOException {
    return get(newer);
  }

  public NameNodeJvm patchedNew() throws IOException {
    return get(newer, Hadoops.AGENT);
  }

  /** Unlike the others, it starts a JVM at each call. */
  public NameNodeJvm newWithout(String patches) throws IOException {
    return get(newer, PartialAgent.without(patches, Hadoops.AGENT_JAR, sandbox.directory()));
  }

  private NameNodeJvm get(String version, String... options) throws IOException {
    List<String> key = List.of(version, String.join(" ", options));
    if (!started.containsKey(key)) {
      started.put(key, NameNodeJvm.start(sandbox, Hadoops.release(version), options));
    }
    return started.get(key);
  }

  /** On a storage in Hadoop 2's formats. */
  public Downgrade downgrade(NameNodeJvm writer, NameNodeJvm reader) throws IOException {
    return new Downgrade(stockOld(), writer, reader, sandbox.directory());
  }

  /** One stock Hadoop 3 plays every part. */
  public Downgrade stockNewAlone() throws IOException {
    return new Downgrade(stockNew(), stockNew(), stockNew(), sandbox.directory());
  }

  @Override
  public void close() {
    sandbox.close();
  }
}
