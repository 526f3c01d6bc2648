package dev.crossfade.patch.interop.rpc;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.URL;

/** The job.xml that tasks get. On a node without Crossfade, nothing else can correct it. */
final class TaskJobXml {
  private TaskJobXml() {}

  /** Makes a copy, as a later attempt of the ApplicationMaster needs the original unchanged. */
  static void dropEngine(String engine, LocalResource jobXml, Configuration conf)
      throws IOException {
    if (!conf.getPropsWithPrefix("rpc.engine.").containsValue(engine)) {
      return;
    }
    Path original;
    try {
      original = jobXml.getResource().toPath();
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
    FileSystem files = original.getFileSystem(conf);
    Configuration settings = new Configuration(false);
    settings.addResource(files.open(original), original.getName(), true);
    boolean changed = false;
    for (Map.Entry<String, String> setting :
        settings.getPropsWithPrefix("rpc.engine.").entrySet()) {
      if (setting.getValue().equals(engine)) {
        settings.unset("rpc.engine." + setting.getKey());
        changed = true;
      }
    }
    if (!changed) {
      return;
    }
    Path copy = original.suffix("." + UUID.randomUUID());
    try (OutputStream out =
        FileSystem.create(files, copy, JobSubmissionFiles.JOB_FILE_PERMISSION)) {
      settings.writeXml(out);
    }
    FileStatus written = files.getFileStatus(copy);
    jobXml.setResource(URL.fromPath(copy));
    jobXml.setSize(written.getLen());
    jobXml.setTimestamp(written.getModificationTime());
  }
}
