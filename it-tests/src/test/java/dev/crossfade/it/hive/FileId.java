package dev.crossfade.it.hive;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Prints the id that Hive 2 finds for the root of HDFS. */
public final class FileId {
  private FileId() {}

  public static void main(String[] arguments) throws Exception {
    Object shims =
        Class.forName("org.apache.hadoop.hive.shims.ShimLoader")
            .getMethod("getHadoopShims")
            .invoke(null);
    System.out.println(
        shims
            .getClass()
            .getMethod("getFileId", FileSystem.class, String.class)
            .invoke(shims, FileSystem.get(new Configuration()), "/"));
  }
}
