package dev.crossfade.checks.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.crossfade.checks.conf.Values;
import dev.crossfade.cluster.message.ShellWord;
import dev.crossfade.selector.runtime.HadoopComponent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the setuid {@code container-executor} of each Hadoop demands before it runs anything. */
final class ExecutorRules {
  private static final String PREFIX = "yarn.nodemanager.linux-container-executor.";
  private static final String GROUP = PREFIX + "group";
  private static final String CFG = "container-executor.cfg";
  private static final List<String> USER_LIMITS =
      Arrays.asList("min.user.id", "banned.users", "allowed.system.users");
  private static final int SETUID = 04000;
  private static final int OTHERS_WRITE_OR_RUN = 0003;
  private static final int GROUP_OR_OTHERS_WRITE = 0022;

  private final Site site;
  private final Findings findings;

  ExecutorRules(Site site, Findings findings) {
    this.site = site;
    this.findings = findings;
  }

  void check() throws IOException {
    Map<Path, Map<String, String>> cfgs = new LinkedHashMap<>();
    for (Setup setup : site.setups()) {
      if (PluginRules.usesLinuxExecutor(setup.conf)) {
        checkBinary(setup, cfgs);
      }
    }
    for (String key : USER_LIMITS) {
      if (cfgs.values().stream()
              .map(cfg -> Values.tidy(cfg.getOrDefault(key, "")))
              .distinct()
              .count()
          > 1) {
        report(
            key
                + " differs between "
                + cfgs.keySet()
                + ", so a user's containers would run on some nodes only.",
            "Give it one value.");
      }
    }
    Path binary = binaryOf(site.newer);
    // A link may be repointed as each node is upgraded.
    if (site.canDowngrade()
        && PluginRules.usesLinuxExecutor(site.newer.conf)
        && binary.equals(binaryOf(site.older))
        && Files.exists(binary)
        && binary.toRealPath().equals(binary)) {
      report(
          "Both Hadoops would run " + binary + ", and its arguments differ between them.",
          "Remove " + PREFIX + "path, so that each takes the one in its own bin directory.");
    }
  }

  private static Path binaryOf(Setup setup) {
    String given = setup.conf.text(PREFIX + "path");
    return given.isEmpty()
        ? setup.home.home(HadoopComponent.YARN).resolve("bin/container-executor")
        : Paths.get(given);
  }

  private void checkBinary(Setup setup, Map<Path, Map<String, String>> cfgs) throws IOException {
    if (!Files.isRegularFile(binaryOf(setup))) {
      report(
          binaryOf(setup) + " is missing, so a NodeManager of " + setup + " will not start.",
          "Install the container-executor of that release.");
      return;
    }
    Path binary = binaryOf(setup).toRealPath();
    // Apache's build has the first place compiled in, and vendors' builds their configuration
    // directory.
    Path usual = binary.resolve("../../etc/hadoop").normalize().resolve(CFG);
    Path cfg =
        Files.exists(usual) || !Files.exists(setup.directory.path().resolve(CFG))
            ? usual
            : setup.directory.path().resolve(CFG);
    String group = setup.conf.text(GROUP);
    if (!Files.exists(cfg)) {
      report(
          cfg + " is missing, so a NodeManager of " + setup + " will not start.",
          "Copy it from the other Hadoop, as root.");
    } else if (!Files.isReadable(cfg)) {
      checkOwnedByRoot(cfg);
      findings.skip("The contents of " + cfg + ", which this user may not read.");
    } else {
      checkOwnedByRoot(cfg);
      Map<String, String> entries = read(cfg);
      cfgs.put(cfg, entries);
      String own = entries.getOrDefault(GROUP, "");
      if (own.isEmpty() || (!group.isEmpty() && !own.equals(group))) {
        report(
            cfg + " does not name the NodeManager's group, so the executor will refuse to run.",
            "Set " + GROUP + " in it" + (group.isEmpty() ? "." : " to " + group + "."));
      }
      group = group.isEmpty() ? own : group;
    }
    checkPermissions(binary, group);
  }

  private void checkPermissions(Path binary, String group) throws IOException {
    String actual = Files.readAttributes(binary, PosixFileAttributes.class).group().getName();
    int mode = modeOf(binary);
    if (!isRoots(binary)
        || (mode & SETUID) == 0
        || (mode & OTHERS_WRITE_OR_RUN) != 0
        || !(group.isEmpty() || group.equals(actual))) {
      report(
          binary
              + " will refuse to run unless it is setuid root, in the NodeManager's group, and"
              + " closed to others.",
          String.format(
              "Run: chown %1$s %2$s && chmod 6050 %2$s",
              ShellWord.of("root:" + (group.isEmpty() ? actual : group)), ShellWord.of(binary)));
    }
  }

  private void checkOwnedByRoot(Path cfg) throws IOException {
    for (Path path = cfg.toRealPath();
        path != null && path.getParent() != null;
        path = path.getParent()) {
      if (!isRoots(path) || (modeOf(path) & GROUP_OR_OTHERS_WRITE) != 0) {
        report(
            "The executor will refuse " + cfg + ", as others than root can change " + path + ".",
            String.format(
                "Move it, or run: chown root %1$s && chmod go-w %1$s", ShellWord.of(path)));
        return;
      }
    }
  }

  /** The entries before the first section. */
  private static Map<String, String> read(Path cfg) throws IOException {
    Map<String, String> entries = new HashMap<>();
    for (String line : Files.readAllLines(cfg, ISO_8859_1)) {
      if (line.trim().startsWith("[")) {
        break;
      }
      String[] parts = line.replaceFirst("#.*", "").split("=", 2);
      if (parts.length == 2) {
        entries.putIfAbsent(parts[0].trim(), parts[1].trim());
      }
    }
    return entries;
  }

  private static boolean isRoots(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:uid") == 0;
  }

  private static int modeOf(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:mode");
  }

  private void report(String problem, String fix) {
    findings.add(Finding.of(FindingType.LINUX_EXECUTOR, problem, fix));
  }
}
