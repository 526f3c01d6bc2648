package dev.crossfade.it.clients;

import dev.crossfade.client.CurrentRuntime;
import dev.crossfade.client.RuntimeRequest;
import org.apache.hadoop.conf.Configuration;

/** A client that uses all of the library that needs only Hadoop's common jars. */
public final class ConfigurationOnly {
  private ConfigurationOnly() {}

  public static void main(String[] arguments) {
    Configuration conf = new Configuration();
    RuntimeRequest.of("hadoop3").setOnConfiguration(conf);
    System.out.printf(
        "%s %s %s %d",
        conf.get("crossfade.job.runtime"),
        CurrentRuntime.name(),
        CurrentRuntime.hadoopVersion(),
        CurrentRuntime.hadoopLine());
  }
}
