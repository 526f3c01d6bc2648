package dev.crossfade.it.clients;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Remote;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.util.stream.Stream;

/** A client of one Hadoop, which makes calls that a NameNode audits. */
public interface Caller {
  /** Has a tab, a line break and a terminal's escape. */
  String ODD = "a\tversion=9.9\nsecond\033line";

  static Caller start(Sandbox sandbox, Distribution hadoop, String... javaOptions)
      throws IOException {
    Client client = sandbox.client(hadoop);
    Stream.of(javaOptions).forEach(client::addJavaOption);
    return Remote.start(client, Caller.class, StockCaller.class);
  }

  /**
   * On one new connection: looks for a directory, makes it and looks again. From Hadoop 2.8 it sets
   * the caller context meanwhile.
   */
  void visit(String fileSystem, String user, String path, String context) throws Exception;

  /** On a new connection, creates an empty file. */
  void create(String fileSystem, String user, String path) throws Exception;

  /** The mean time of looking up the root. */
  double nanosPerCall(String fileSystem, int calls, int callsPerConnection) throws Exception;
}
