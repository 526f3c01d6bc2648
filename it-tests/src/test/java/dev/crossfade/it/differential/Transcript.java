package dev.crossfade.it.differential;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.security.UserGroupInformation;

/** The outcomes of one client's probes, by name and in order. */
final class Transcript {
  private final Map<String, Outcome> outcomes = new LinkedHashMap<>();

  /** Records a call that is meant to return. */
  void call(String name, Callable<?> call) {
    add(name, outcomeOf(true, call));
  }

  /** Records a call that is meant to throw. */
  void refusal(String name, Callable<?> call) {
    add(name, outcomeOf(false, call));
  }

  private static Outcome outcomeOf(boolean meantToSucceed, Callable<?> call) {
    try {
      return new Outcome(meantToSucceed, true, String.valueOf(call.call()));
    } catch (Exception e) {
      return new Outcome(meantToSucceed, false, "threw " + e);
    }
  }

  void add(String name, Outcome outcome) {
    if (outcomes.putIfAbsent(name, outcome) != null) {
      throw new IllegalArgumentException("Two probes are named " + name);
    }
  }

  static <T> T as(String user, PrivilegedExceptionAction<T> action)
      throws IOException, InterruptedException {
    return UserGroupInformation.createRemoteUser(user).doAs(action);
  }

  void write(Path file) throws IOException {
    try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(outcomes);
    }
  }

  @SuppressWarnings("unchecked")
  static Map<String, Outcome> read(Path file) throws IOException, ClassNotFoundException {
    try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(file))) {
      return (Map<String, Outcome>) in.readObject();
    }
  }
}
