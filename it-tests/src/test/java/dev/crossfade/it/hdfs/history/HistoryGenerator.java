package dev.crossfade.it.hdfs.history;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Draws the next line of a history from the tree as it is. Names are few, so that they are used
 * again. Each seed has its own mix of calls, as rare faults need many calls of few kinds.
 */
final class HistoryGenerator {
  /** The calls whose interplay with snapshots is delicate. */
  private static final List<String> STRUCTURE =
      """
      mkdirs NEW
      put NEW BYTES
      put FILE BYTES
      extend FILE BYTES
      truncate FILE (0|1|3|4|5|8)
      concat FILE SIBLING( SIBLING|)
      rename PATH (NEW|NEW|DIR)
      rename2 FILE (NEW NONE|FILE OVERWRITE)
      rename2 DIR (NEW NONE|DIR OVERWRITE)
      delete PATH
      createSnapshot ROOT s(1|2|3|4)
      createSnapshot ROOT s(1|2|3|4)
      deleteSnapshot SNAPSHOT
      """
          .lines()
          .toList();

  private static final List<String> STREAMS =
      """
      create NEW (CREATE|OVERWRITE) (1|2|3)(|| HOT| ALL_SSD| PROVIDED)
      create NEW LAZY_PERSIST 1
      append FILE (APPEND|NEW_BLOCK)
      write OPEN BYTES
      write OPEN BYTES
      fsync OPEN
      abandonBlock OPEN
      updatePipeline OPEN
      complete OPEN
      recoverLease FILE
      """
          .lines()
          .toList();

  private static final List<String> OTHERS =
      """
      allowSnapshot DIR
      disallowSnapshot (DIR|ROOT)
      renameSnapshot SNAPSHOT s(1|2|3|4)
      rename2 PATH NEW (TO_TRASH|TO_TRASH OVERWRITE)
      createSymlink NEW PATH
      setReplication FILE (1|2|3)
      setPermission PATH (755|1777|640|700)
      setOwner PATH (ann|bob) (ann|staff)
      setTimes PATH (-1|1000|2000) (-1|1000|3000)
      getBlockLocations FILE
      reportBadBlocks FILE
      setQuota DIR (-1|3|1000) (-1|20|100000)(||| DISK| SSD| PROVIDED)
      setStoragePolicy PATH (HOT|WARM|ONE_SSD|LAZY_PERSIST|PROVIDED)
      unsetStoragePolicy PATH
      satisfyStoragePolicy PATH
      setAcl PATH user::rwx,group::r--,other::---(|,user:ann:r--|,default:group:ann:rwx)
      modifyAclEntries PATH (|default:)(user|group):(ann|bob):(r--|rwx)
      removeAclEntries PATH (|default:)(user|group):(ann|bob)
      removeDefaultAcl DIR
      removeAcl PATH
      setXAttr PATH (user|trusted).(ann|bob)(| one| two)
      removeXAttr PATH user.(ann|bob)
      createEncryptionZone DIR (outer|inner)
      reencryptEncryptionZone DIR (START|CANCEL)
      setErasureCodingPolicy DIR (replication|replication|RS-6-3-1024k)
      unsetErasureCodingPolicy DIR
      addErasureCodingPolicies
      (enable|disable|remove)ErasureCodingPolicy RS-6-3-1024k
      (add|add|modify)CachePool (p|q) (10|20)(||| 1| 2)
      removeCachePool (p|q)
      (add|add|modify)CacheDirective (p|q) PATH (1|2)(| 2)
      removeCacheDirective (1|2)
      getDelegationToken
      (renew|cancel)DelegationToken (0|1)
      renewLease writer
      rollingUpgrade (PREPARE|PREPARE|FINALIZE|QUERY)
      saveNamespace
      restart
      (rollEdits|refreshNodes|finalizeUpgrade|upgradeStatus)
      (restoreFailedStorage check|setBalancerBandwidth 1|metaSave blocks.txt)
      """
          .lines()
          .toList();

  private static final Pattern CHOICE = Pattern.compile("\\(([^()]*)\\)");
  private static final Pattern BLANK =
      Pattern.compile("\\b(NEW|FILE|SIBLING|DIR|PATH|ROOT|SNAPSHOT|OPEN|BYTES)\\b");

  private final Random random;
  private final boolean drawsFromAll;
  private final List<String> deck = new ArrayList<>();
  private final List<String> directories = new ArrayList<>();
  private final List<String> files = new ArrayList<>();
  private final List<String> roots = new ArrayList<>();
  private final List<String> snapshots = new ArrayList<>();
  private final List<String> recent = new ArrayList<>();
  private List<String> open = List.of();
  private String lastFile = "/";

  HistoryGenerator(long seed) {
    random = new Random(new Random(seed).nextLong());
    drawsFromAll = seed % 3 == 0;
    STRUCTURE.forEach(call -> addToDeck(call, 1 + random.nextInt(4)));
    if (seed % 2 == 0) {
      STREAMS.forEach(call -> addToDeck(call, random.nextInt(3)));
    }
    OTHERS.forEach(
        call -> addToDeck(call, drawsFromAll ? random.nextInt(4) : random.nextInt(8) / 7));
    addToDeck(any(List.of("saveNamespace", "restart")), 1);
  }

  private void addToDeck(String call, int times) {
    for (int i = 0; i < times; i++) {
      deck.add(call);
    }
  }

  List<String> opening() {
    List<String> lines = new ArrayList<>(List.of("mkdirs /a/a", "mkdirs /b"));
    for (String root : any(List.of("/", "/a", "/a /b")).split(" ")) {
      lines.add("allowSnapshot " + root);
    }
    if (drawsFromAll) {
      // Without these, few calls would find a pool, a directive or an attribute to change.
      lines.addAll(
          List.of(
              "addCachePool p 10",
              "addCacheDirective p /a 1",
              "setXAttr /a user.ann",
              "setXAttr /b user.bob"));
    }
    return lines;
  }

  /** Mostly, the DataNode's heartbeat comes before the next call. */
  boolean heartbeatIsDue() {
    return random.nextInt(8) > 0;
  }

  String next(Session session, Collection<String> openPaths) throws IOException {
    List.of(directories, files, roots, snapshots).forEach(List::clear);
    open = openPaths.stream().sorted().toList();
    survey(session, "/");
    Object[] listing = session.call("getSnapshottableDirListing");
    for (int i = 0; listing != null && i < listing.length; i++) {
      String root = AnyRelease.call(listing[i], "getFullPath").toString();
      roots.add(root);
      for (Object snapshot : session.list(NamespaceView.pathOf(root, NamespaceView.SNAPSHOTS))) {
        snapshots.add(root + " " + AnyRelease.call(snapshot, "getLocalName"));
      }
    }
    roots.sort(null);
    snapshots.sort(null);
    String line =
        CHOICE
            .matcher(any(deck))
            .replaceAll(choice -> any(List.of(choice.group(1).split("\\|", -1))));
    line = BLANK.matcher(line).replaceAll(blank -> fill(blank.group()));
    Stream.of(line.split(" ")).filter(word -> word.startsWith("/")).forEach(recent::add);
    return line;
  }

  private void survey(Session session, String directory) throws IOException {
    for (Object child : session.list(directory)) {
      String path = NamespaceView.pathOf(directory, "/" + AnyRelease.call(child, "getLocalName"));
      if (AnyRelease.<Boolean>call(child, "isDir")) {
        directories.add(path);
        survey(session, path);
      } else {
        files.add(path);
      }
    }
  }

  private String fill(String blank) {
    return switch (blank) {
      case "NEW" ->
          (random.nextInt(12) == 0 || directories.isEmpty() ? "" : anyPath(directories))
              + "/"
              + (char) ('a' + random.nextInt(5));
      case "FILE" -> {
        lastFile = anyPath(files);
        yield spelt(lastFile);
      }
      case "SIBLING" ->
          any(
              files.stream()
                  .filter(
                      file -> !file.equals(lastFile) && parentOf(file).equals(parentOf(lastFile)))
                  .toList());
      case "DIR" -> spelt(anyPath(directories));
      case "PATH" -> fill(random.nextBoolean() ? "FILE" : "DIR");
      case "ROOT" -> spelt(any(roots));
      case "SNAPSHOT" -> snapshots.isEmpty() ? "/a s1" : any(snapshots);
      case "OPEN" -> any(open);
      default ->
          random
              .ints(1 + random.nextInt(10), 'a', 'z' + 1)
              .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
              .toString();
    };
  }

  /** Some edits hold a path as the client spelt it. */
  private String spelt(String path) {
    return random.nextInt(15) == 0 ? "/.reserved/raw" + path.replaceFirst("/$", "") : path;
  }

  private static String parentOf(String path) {
    return path.substring(0, path.lastIndexOf('/'));
  }

  /** Faults need several calls on one path, so a path near a recent one is more likely. */
  private String anyPath(List<String> paths) {
    String hot = any(recent.subList(Math.max(0, recent.size() - 6), recent.size())) + "/";
    List<String> near =
        paths.stream().filter(path -> hot.startsWith(path + "/") || path.startsWith(hot)).toList();
    return any(near.isEmpty() || random.nextInt(3) == 0 ? paths : near);
  }

  private String any(List<String> choices) {
    return choices.isEmpty() ? "/a/a" : choices.get(random.nextInt(choices.size()));
  }
}
