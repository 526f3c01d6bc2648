package dev.crossfade.patch.conf;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** Reads the layout of an HDFS storage folder before Hadoop has opened it, for advice. */
public final class VersionFiles {
  public static final String LAYOUT = "layoutVersion";
  public static final int NONE = 0;

  private VersionFiles() {}

  /** A missing or broken file gives {@link #NONE}. Hadoop reports it when it gets there. */
  public static int layoutIn(File folder) {
    Properties version = new Properties();
    try (InputStream in = new FileInputStream(new File(folder, "VERSION"))) {
      version.load(in);
      return Integer.parseInt(version.getProperty(LAYOUT, ""));
    } catch (IOException | IllegalArgumentException e) {
      return NONE;
    }
  }
}
