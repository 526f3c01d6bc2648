package dev.crossfade.it.speed.job;

import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Writes so many lines into a directory, and runs an empty job so that it has an application. */
public final class Records {
  private static final int PARTS = 4;

  private Records() {}

  public static void main(String[] arguments) throws Exception {
    FileSystem files = FileSystem.get(new Configuration());
    int records = Integer.parseInt(arguments[0]);
    for (int part = 0; part < PARTS; part++) {
      Path file = new Path(arguments[1], "part-" + part);
      try (Writer out =
          new BufferedWriter(
              new OutputStreamWriter(
                  files.create(file, true, 1 << 16, (short) 1, 128 << 20),
                  StandardCharsets.UTF_8))) {
        for (int i = part; i < records; i += PARTS) {
          out.write(i + "\tsome words that stand for a value\n");
        }
      }
    }
    Job job = Job.getInstance(files.getConf());
    files.mkdirs(new Path("/empty"));
    FileInputFormat.addInputPaths(job, "/empty");
    job.setNumReduceTasks(0);
    job.setOutputFormatClass(NullOutputFormat.class);
    System.exit(job.waitForCompletion(false) ? 0 : 1);
  }
}
