package dev.crossfade.patch.interop.mapreduce;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;

/** Replaces each wildcard among a job's cache files by the files of its directory. */
final class CacheWildcards {
  private static final String FILES = "mapreduce.job.cache.files";

  private CacheWildcards() {}

  static void expand(Configuration conf) throws IOException {
    if (!conf.get(FILES, "").contains("/*")) {
      return;
    }
    // Four lists run in parallel. A row here is one file's entry in each.
    String[] keys = {FILES, FILES + ".timestamps", FILES + ".filesizes", FILES + ".visibilities"};
    String[][] columns = new String[keys.length][];
    for (int i = 0; i < keys.length; i++) {
      columns[i] = conf.getStrings(keys[i]);
    }
    List<String[]> rows = new ArrayList<>();
    for (int file = 0; file < columns[0].length; file++) {
      String[] row = {columns[0][file], columns[1][file], columns[2][file], columns[3][file]};
      if (row[0].endsWith("/*")) {
        addFilesOf(
            new Path(URI.create(row[0])).getParent(), Boolean.parseBoolean(row[3]), conf, rows);
      } else {
        rows.add(row);
      }
    }
    for (int i = 0; i < keys.length; i++) {
      String[] column = new String[rows.size()];
      for (int file = 0; file < column.length; file++) {
        column[file] = rows.get(file)[i];
      }
      conf.setStrings(keys[i], column);
    }
  }

  private static void addFilesOf(
      Path directory, boolean isPublic, Configuration conf, List<String[]> rows)
      throws IOException {
    for (FileStatus file : directory.getFileSystem(conf).listStatus(directory)) {
      FsAction needed = file.isDirectory() ? FsAction.READ_EXECUTE : FsAction.READ;
      rows.add(
          new String[] {
            file.getPath().toUri().toString().replace(",", "%2C"),
            String.valueOf(file.getModificationTime()),
            String.valueOf(file.getLen()),
            String.valueOf(isPublic && file.getPermission().getOtherAction().implies(needed))
          });
    }
  }
}
