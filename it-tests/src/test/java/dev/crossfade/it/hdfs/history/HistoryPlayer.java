package dev.crossfade.it.hdfs.history;

import static dev.crossfade.it.hdfs.history.NamespaceView.BROKEN;
import static dev.crossfade.it.hdfs.history.NamespaceView.SNAPSHOTS;
import static java.util.stream.Collectors.toCollection;

import dev.crossfade.it.hdfs.history.PlayedDataNode.Replica;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.HadoopIllegalArgumentException;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;
import org.apache.hadoop.hdfs.server.namenode.EditLogFileOutputStream;
import org.apache.hadoop.hdfs.server.namenode.ha.ReadOnly;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.ExitUtil;

/** The program in a {@link NameNodeJvm}. */
public final class HistoryPlayer implements NameNodeJvm {
  private static final String REPLICAS = "replicas";

  private final Set<String> covered = new HashSet<>();
  private final Map<Long, Replica> replicas = new TreeMap<>();
  private final SortedMap<String, String> faults = new TreeMap<>();

  /** The bytes that each snapshot had when it was taken, by their path. */
  private final Map<String, String> frozen = new TreeMap<>();

  private Path storage;
  private LoneNameNode nameNode;
  private PlayedDataNode dataNode;
  private Session session;
  private FileCalls fileCalls;
  private AdminCalls adminCalls;

  public HistoryPlayer() {
    DefaultMetricsSystem.setMiniClusterMode(true);
    EditLogFileOutputStream.setShouldSkipFsyncForTesting(true);
    ExitUtil.disableSystemExit();
    System.setProperty("hadoop.log.dir", System.getProperty("java.io.tmpdir"));
  }

  @Override
  public void format(String target) throws IOException {
    LoneNameNode.format(Path.of(target));
    Files.writeString(Path.of(target, REPLICAS), "");
  }

  @Override
  public void load(String source) throws IOException {
    copyFrom(source);
    start(false);
  }

  private void copyFrom(String source) throws IOException {
    stop();
    if (storage != null) {
      FileUtils.deleteDirectory(storage.toFile());
    }
    storage = Files.createTempDirectory(Path.of(source).getParent(), "running");
    FileUtils.copyDirectory(new File(source), storage.toFile());
    List.of(replicas, faults, frozen).forEach(Map::clear);
    for (String line : Files.readAllLines(storage.resolve(REPLICAS))) {
      String[] words = line.split(" ", -1);
      replicas.put(
          Long.valueOf(words[0]),
          new Replica(Long.parseLong(words[1]), words[2], Boolean.parseBoolean(words[3])));
    }
  }

  private void start(boolean withKeys) throws IOException {
    nameNode = LoneNameNode.start(storage, withKeys);
    dataNode = new PlayedDataNode(nameNode, replicas);
    session = new Session(nameNode, covered);
    fileCalls = new FileCalls(session, dataNode);
    adminCalls = new AdminCalls(session);
  }

  private void stop() {
    if (nameNode != null) {
      nameNode.stop();
      nameNode = null;
    }
  }

  @Override
  public void copyTo(String target) throws IOException {
    // An access time is logged at once, but synced only with a later call.
    AnyRelease.call(nameNode.getFSImage().getEditLog(), "logSyncAll");
    FileUtils.deleteDirectory(new File(target));
    FileUtils.copyDirectory(storage.resolve("current").toFile(), new File(target, "current"));
    List<String> lines = new ArrayList<>();
    replicas.forEach(
        (id, one) -> lines.add(id + " " + one.stamp() + " " + one.bytes() + " " + one.finalized()));
    Files.write(Path.of(target, REPLICAS), lines);
  }

  @Override
  public List<String> playRandom(String source, long seed, int length) throws IOException {
    HistoryGenerator generator = new HistoryGenerator(seed);
    List<String> history = new ArrayList<>(generator.opening());
    play(source, history);
    while (history.size() < length && faults.isEmpty()) {
      String line = generator.next(session, fileCalls.openPaths());
      history.add(generator.heartbeatIsDue() ? line : line + " &");
      play(history.subList(history.size() - 1, history.size()));
    }
    return history;
  }

  @Override
  public List<String> play(String source, List<String> history) throws IOException {
    copyFrom(source);
    start(true);
    return play(history);
  }

  @Override
  public void saveNamespace() throws IOException {
    adminCalls.send("saveNamespace");
  }

  /** A heartbeat follows each line that does not end in {@code &}. */
  private List<String> play(List<String> history) throws IOException {
    List<String> errors = new ArrayList<>();
    for (int i = 0; i < history.size() && faults.isEmpty(); i++) {
      String line = history.get(i);
      try {
        send(line.replace(" &", "").split(" "));
      } catch (IOException | UnsupportedOperationException | HadoopIllegalArgumentException e) {
        errors.add(line + ": " + e);
      } catch (RuntimeException | AssertionError e) {
        faults.put(
            "call " + line.split(" ")[0],
            BROKEN + e + " at " + Arrays.toString(Arrays.copyOf(e.getStackTrace(), 4)));
      }
      if (!line.endsWith("&") && nameNode != null) {
        dataNode.heartbeat();
      }
    }
    return errors;
  }

  private void send(String... words) throws IOException {
    if (words[0].equals("restart")) {
      restart();
    } else if (words.length > 1 && words[1].startsWith("/")) {
      fileCalls.send(words[0], words[1], Arrays.copyOfRange(words, 2, words.length));
      if (words[0].endsWith("Snapshot") && words.length > 2) {
        followSnapshot(words);
      }
    } else {
      adminCalls.send(words[0], Arrays.copyOfRange(words, 1, words.length));
    }
  }

  private void restart() {
    stop();
    try {
      start(true);
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
    if (nameNode.isInSafeMode()) {
      faults.put("safe mode", BROKEN + "on after a restart");
    }
  }

  private void followSnapshot(String... words) throws IOException {
    String root = words[1].replaceFirst("^/\\.reserved/raw/?", "/");
    String prefix = NamespaceView.pathOf(root, SNAPSHOTS) + "/";
    frozen.keySet().removeIf(fact -> fact.startsWith(prefix + words[2] + "/"));
    if (words[0].equals("deleteSnapshot")) {
      return;
    }
    // HDFS does not freeze a file that is open.
    Map<String, String> live = newView().below(root);
    String snapshot = prefix + words[words.length - 1];
    live.forEach(
        (fact, value) -> {
          if (words[0].equals("createSnapshot")
              && fact.endsWith(" bytes")
              && "false".equals(live.get(fact.replace(" bytes", " open")))) {
            frozen.put(snapshot + fact.substring(root.equals("/") ? 0 : root.length()), value);
          }
        });
  }

  @Override
  public SortedMap<String, String> view() throws IOException {
    if (!faults.isEmpty()) {
      return faults;
    }
    SortedMap<String, String> facts = newView().ofEverything();
    frozen.forEach(
        (fact, bytes) -> {
          if (!bytes.equals(facts.get(fact))) {
            facts.put(fact, BROKEN + "was " + bytes + ", is " + facts.get(fact));
          }
        });
    return facts;
  }

  private NamespaceView newView() {
    return new NamespaceView(session, dataNode, nameNode.getNamesystem());
  }

  @Override
  public Set<String> uncoveredMethods() {
    return Stream.of(ClientProtocol.class.getMethods())
        .filter(
            method ->
                !method.isAnnotationPresent(ReadOnly.class)
                    || method.getAnnotation(ReadOnly.class).atimeAffected())
        .map(method -> method.getName())
        .filter(name -> !covered.contains(name))
        .collect(toCollection(TreeSet::new));
  }
}
