package dev.crossfade.yarn.patch;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.io.MD5Hash;

/** Tells whether something must be made again, without reading the files that it was made from. */
public final class Fingerprint {
  private Fingerprint() {}

  /** Changes with the text, and with any file's path, size or time. */
  public static String of(String text, List<Path> files) {
    StringBuilder inputs = new StringBuilder(text);
    for (Path path : files) {
      File file = path.toFile();
      inputs.append(file).append(file.length()).append(file.lastModified());
    }
    return MD5Hash.digest(inputs.toString()).toString();
  }
}
