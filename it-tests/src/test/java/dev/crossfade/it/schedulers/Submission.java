package dev.crossfade.it.schedulers;

import java.io.Serializable;
import java.util.List;

/** An application of a user, for a queue. */
public record Submission(String user, String queue) implements Serializable {
  /** Each user with their groups, the primary one first. */
  static final String GROUPS = "alice=eng,ops;bob=ops,people,etl;j.doe=r.d,eng;carol=guests";

  static final List<String> USERS = List.of("alice", "bob", "j.doe", "carol");
}
