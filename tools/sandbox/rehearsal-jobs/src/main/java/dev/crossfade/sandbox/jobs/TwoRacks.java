package dev.crossfade.sandbox.jobs;

import static java.util.stream.Collectors.toList;

import java.util.List;
import org.apache.hadoop.net.DNSToSwitchMapping;

/** Gives one machine two racks: a daemon is in the second if it calls itself by its address. */
public final class TwoRacks implements DNSToSwitchMapping {
  public static final String HOST_IN_SECOND = "127.0.0.1";

  @Override
  public List<String> resolve(List<String> hosts) {
    return hosts.stream()
        .map(host -> host.equals(HOST_IN_SECOND) ? "/rack-2" : "/rack-1")
        .collect(toList());
  }

  @Override
  public void reloadCachedMappings() {}

  @Override
  public void reloadCachedMappings(List<String> hosts) {}
}
