package dev.crossfade.compare;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.ResourceManagerClient;
import dev.crossfade.selector.state.StateDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationReportRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationsRequest;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * Follows the applications of one run. Their pins are read early, as they outlive them only
 * briefly.
 */
final class Submissions implements Closeable {
  /** For a job that sets tags of its own, and for frameworks other than MapReduce. */
  private static final Pattern SUBMITTED =
      Pattern.compile("Submitted application (application_\\d+_\\d+)");

  private final ApplicationClientProtocol manager;
  private final PinStore pins;
  private final String tag;
  private final Path log;
  private final Map<ApplicationId, ApplicationReport> reports = new TreeMap<>();
  private final Map<ApplicationId, Decision> decisions = new HashMap<>();

  Submissions(Configuration conf, String tag, Path log) throws IOException {
    this.pins = new PinStore(new StateDirectory(conf));
    this.manager =
        ClientRMProxy.createRMProxy(new YarnConfiguration(conf), ApplicationClientProtocol.class);
    this.tag = tag;
    this.log = log;
  }

  void refresh() throws IOException {
    try {
      GetApplicationsRequest tagged = GetApplicationsRequest.newInstance();
      tagged.setApplicationTags(Collections.singleton(tag));
      manager
          .getApplications(tagged)
          .getApplicationList()
          .forEach(report -> reports.put(report.getApplicationId(), report));
      Set<ApplicationId> ids = logged();
      ids.addAll(reports.keySet());
      for (ApplicationId id : ids) {
        ApplicationReport known = reports.get(id);
        if (known == null || !ResourceManagerClient.isOver(known)) {
          reports.put(
              id,
              manager
                  .getApplicationReport(GetApplicationReportRequest.newInstance(id))
                  .getApplicationReport());
        }
      }
    } catch (YarnException e) {
      throw new IOException(e);
    }
    for (ApplicationId id : reports.keySet()) {
      if (!decisions.containsKey(id)) {
        pins.find(id).ifPresent(pin -> decisions.put(id, pin.decision()));
      }
    }
  }

  private Set<ApplicationId> logged() throws IOException {
    Set<ApplicationId> ids = new TreeSet<>();
    try (Stream<String> lines = Files.lines(log, ISO_8859_1)) {
      lines
          .map(SUBMITTED::matcher)
          .filter(Matcher::find)
          .forEach(line -> PinStore.parseApplicationId(line.group(1)).ifPresent(ids::add));
    }
    return ids;
  }

  boolean areOver() {
    return reports.values().stream().allMatch(ResourceManagerClient::isOver);
  }

  void killAll() throws IOException {
    try {
      for (ApplicationReport report : reports.values()) {
        if (!ResourceManagerClient.isOver(report)) {
          manager.forceKillApplication(
              KillApplicationRequest.newInstance(report.getApplicationId()));
        }
      }
    } catch (YarnException e) {
      throw new IOException(e);
    }
  }

  List<Run.Application> applications() {
    return reports.values().stream()
        .map(
            report ->
                new Run.Application(
                    report, Optional.ofNullable(decisions.get(report.getApplicationId()))))
        .collect(toList());
  }

  @Override
  public void close() {
    RPC.stopProxy(manager);
  }
}
