package dev.crossfade.it.programs;

import org.apache.hadoop.mapred.JobConf;

/** Prints each {@code KEY} or {@code KEY=VALUE} as a caller of {@code getInt} gets it. */
public final class ReadSettings {
  public static final int FALLBACK = 1024;

  private ReadSettings() {}

  public static void main(String[] settings) {
    for (String setting : settings) {
      JobConf conf = new JobConf();
      String[] pair = setting.split("=", 2);
      if (pair.length == 2) {
        conf.set(pair[0], pair[1]);
      }
      try {
        System.out.println(conf.getInt(pair[0], FALLBACK));
      } catch (NumberFormatException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
