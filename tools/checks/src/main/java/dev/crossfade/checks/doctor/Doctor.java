package dev.crossfade.checks.doctor;

import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopRuntime;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * Finds what will break in an upgrade. Each examination adds to the same findings.
 *
 * <pre>{@code
 * Doctor doctor = new Doctor(site, OwnJars.plugin());
 * doctor.examineFiles();
 * doctor.startDaemons();
 * doctor.examineCluster(LiveCluster.find(conf, web), conf, Doctor.HEADROOM_PERCENT);
 * doctor.findings().all();
 * }</pre>
 */
public final class Doctor {
  /** Two days of a trash that grows by a tenth of the disks each day. */
  public static final int HEADROOM_PERCENT = 20;

  private final Site site;
  private final Path pluginJar;
  private final Findings findings = new Findings();

  public Doctor(Site site, Path pluginJar) {
    this.site = site;
    this.pluginJar = pluginJar;
  }

  /** Looks at this host's directories and homes, and makes no call. */
  public void examineFiles() throws IOException {
    for (Setup setup : site.setups()) {
      for (Role role : DaemonRules.ROLES) {
        DaemonRules.check(site, role, setup.home.version(), setup.conf, findings::add);
      }
      new RestartRules(setup.conf, findings::add).checkClients();
      new CrossfadeRules(site, setup, findings).check(pluginJar);
      new AgentOptionRules(site, setup, OwnJars.agentBeside(pluginJar), findings).check();
    }
    new StartCommandRules(site, pluginJar, findings).check();
    ClassRules.check(site, findings);
    new DriftRules(site, findings).check();
    new VariableRules(findings::add).checkScripts(site);
    new WebLoginRules(site, findings).check();
    new HomeRules(site, findings).check(pluginJar);
    new ExecutorRules(site, findings).check();
    NativeRules.check(site, findings);
  }

  /**
   * Starts each of the site's daemons on the new Hadoop, where it can reach and change nothing.
   * Returns those that started.
   */
  public List<Role> startDaemons() {
    return startDaemons(StartCommands.rolesIn(site.newer.conf));
  }

  /** The same for some of them. */
  public List<Role> startDaemons(Collection<Role> roles) {
    return new TrialRules(site, findings).check(roles);
  }

  /** Reads every daemon and the state directory, and changes nothing. */
  public void examineCluster(LiveCluster cluster, Configuration conf, int headroomPercent) {
    new LiveRules(site, cluster, conf, headroomPercent, findings).check();
  }

  /**
   * Runs a small job on each runtime, all at once, and returns the runtimes that passed.
   *
   * @param jobSettings properties for the jobs, such as their queue
   */
  public List<HadoopRuntime> probe(
      Configuration conf, Map<String, String> jobSettings, Duration limit) throws IOException {
    if (site.runtimes.isEmpty()) {
      findings.add(
          Finding.of(
              FindingType.PROBE, "There is no runtime to probe.", "Set up the plugin first."));
    }
    Map<HadoopRuntime, Probe> probes = new LinkedHashMap<>();
    for (HadoopRuntime runtime : site.runtimes) {
      try {
        probes.put(runtime, new Probe(site, runtime, conf, jobSettings, limit));
      } catch (IOException e) {
        findings.add(
            Finding.of(
                FindingType.PROBE,
                "A probe cannot start: " + Printable.withoutTrace(e),
                "Run this as a user with a home directory on HDFS."));
      }
    }
    List<HadoopRuntime> passed = new ArrayList<>();
    for (Map.Entry<HadoopRuntime, Probe> probe : probes.entrySet()) {
      Optional<Finding> fault = probe.getValue().finish();
      fault.ifPresent(findings::add);
      if (!fault.isPresent()) {
        passed.add(probe.getKey());
      }
    }
    return passed;
  }

  public Findings findings() {
    return findings;
  }
}
