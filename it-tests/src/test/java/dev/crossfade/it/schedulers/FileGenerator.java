package dev.crossfade.it.schedulers;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Makes one site's scheduler file, later revisions of it, and applications to submit. */
abstract class FileGenerator {
  /** Some are also the names of users and of groups. */
  static final List<String> NAMES =
      List.of("default", "etl", "people", "eng", "ops", "alice", "bob");

  /** The first file, and two reloads. */
  static final int REVISIONS = 3;

  final Random random;

  /** Whether the files are for 2.7. Some differ from 2.10's in what they may say, or mean. */
  final boolean isFor27;

  /** The paths of the queues in the last file. */
  final List<String> queues = new ArrayList<>();

  FileGenerator(long seed, String oldVersion) {
    // The first values of neighbouring seeds are alike.
    random = new Random(new Random(seed).nextLong());
    isFor27 = oldVersion.startsWith("2.7");
  }

  abstract SchedulerFile nextFile();

  /** The ways in which a user may ask for this queue. */
  abstract List<String> spellingsOf(String path);

  List<Submission> nextSubmissions() {
    List<Submission> submissions = new ArrayList<>();
    for (String user : Submission.USERS) {
      submissions.add(new Submission(user, "default"));
      for (int i = 0; i < 3; i++) {
        String path = queues.isEmpty() || oneIn(4) ? "root." + anyOf(NAMES) : anyOf(queues);
        submissions.add(new Submission(user, anyOf(spellingsOf(path))));
      }
    }
    Collections.shuffle(submissions, random);
    return submissions;
  }

  List<String> someNames(int most) {
    List<String> names = new ArrayList<>(NAMES);
    Collections.shuffle(names, random);
    return names.subList(0, 1 + random.nextInt(most));
  }

  String someAcl() {
    return anyOf(" ", "alice", " ops", "bob,j.doe eng", "*");
  }

  boolean oneIn(int cases) {
    return random.nextInt(cases) == 0;
  }

  String anyOf(String... choices) {
    return anyOf(List.of(choices));
  }

  String anyOf(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
