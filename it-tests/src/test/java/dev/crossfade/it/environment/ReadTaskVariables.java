package dev.crossfade.it.environment;

import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.util.Apps;

/** Prints what this Hadoop's ApplicationMaster makes of a list of a task's variables. */
public final class ReadTaskVariables {
  private static final String KEY = "mapreduce.map.env";

  private ReadTaskVariables() {}

  public static void main(String[] arguments) {
    Map<String, String> environment = new TreeMap<>(Map.of("LD_LIBRARY_PATH", "/site"));
    if (VersionInfo.getVersion().startsWith("2.")) {
      Apps.setEnvFromInputString(environment, arguments[0], ":");
    } else {
      Configuration conf = new Configuration(false);
      conf.set(KEY, arguments[0]);
      Apps.setEnvFromInputProperty(environment, KEY, null, conf, ":");
    }
    System.out.println(environment);
  }
}
