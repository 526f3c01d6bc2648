package dev.crossfade.it.records.job;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** A job whose task submits another, which inherits nothing of its configuration. */
public final class LauncherJob extends Mapper<Object, Object, Object, Object> {
  private static final String INPUT = "launcher.input";

  /** The arguments are generic options, an input file, and a name. */
  public static void main(String[] arguments) throws Exception {
    Configuration conf = new Configuration();
    String[] rest = new GenericOptionsParser(conf, arguments).getRemainingArgs();
    conf.set(INPUT, rest[0]);
    Job job = jobOn(rest[0], Job.getInstance(conf, rest[1]));
    job.setJarByClass(LauncherJob.class);
    job.setMapperClass(LauncherJob.class);
    job.submit();
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    Job child = Job.getInstance(new Configuration(), "child of " + context.getJobName());
    try {
      jobOn(context.getConfiguration().get(INPUT), child).submit();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  private static Job jobOn(String input, Job job) throws IOException {
    FileInputFormat.setInputPaths(job, input);
    job.setOutputFormatClass(NullOutputFormat.class);
    job.setNumReduceTasks(0);
    return job;
  }
}
