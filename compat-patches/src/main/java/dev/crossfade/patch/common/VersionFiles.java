package dev.crossfade.patch.common;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** Reads the layout of an HDFS storage directory before Hadoop has opened it, for advice. */
public final class VersionFiles {
  public static final String LAYOUT = "layoutVersion";
  public static final int NONE = 0;

  private VersionFiles() {}

  /** A missing or broken file gives {@link #NONE}. Hadoop reports it when it gets there. */
  public static int layoutIn(File directory) {
    try {
      return Integer.parseInt(valueIn(directory, LAYOUT));
    } catch (NumberFormatException e) {
      return NONE;
    }
  }

  /** Empty if the file or the key is missing. */
  public static String valueIn(File directory, String key) {
    Properties version = new Properties();
    try (InputStream in = new FileInputStream(new File(directory, "VERSION"))) {
      version.load(in);
      return version.getProperty(key, "");
    } catch (IOException | IllegalArgumentException e) {
      return "";
    }
  }
}
