package engines;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Prints the classes that Hadoop's search for services finds for these schemes. */
public class FirstFileSystem {
  public static void main(String[] schemes) throws Exception {
    for (String scheme : schemes) {
      System.out.println(FileSystem.getFileSystemClass(scheme, new Configuration()).getSimpleName());
    }
  }
}
