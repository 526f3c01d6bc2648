package dev.crossfade.it.groups;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Remote;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** A NameNode that answers questions of access with no network between. */
public interface Permissions {
  /** Starts one on Hadoop 3.3. */
  static Permissions start(Sandbox sandbox, String... javaOptions) throws IOException {
    Client client = sandbox.client(Hadoops.NEW);
    Stream.of(javaOptions).forEach(client::addJavaOption);
    return Remote.start(client, Permissions.class, EmbeddedNameNode.class);
  }

  /** Builds a random namespace, and returns the answers as memberships change. */
  List<String> answers(long seed) throws IOException;

  /** Whether a user in 1,000 groups has them in a hash table. */
  boolean indexesGroups() throws IOException;

  /** The mean time of a check that succeeds, for a user in that many groups. */
  double nanosPerCheck(int groups, Target target, int checks) throws IOException;

  /** What is checked. */
  enum Target {
    /** A file at the root that the user owns: the least that any call checks. */
    OWN_FILE,
    /** Five directories deep, and open to one of the user's groups from the second on. */
    GROUP_FILE,
    /** The same, but open through an ACL that names four groups on each. */
    ACL_FILE
  }
}
