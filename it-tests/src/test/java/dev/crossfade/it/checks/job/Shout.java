package dev.crossfade.it.checks.job;

import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.util.VersionInfo;

/** An ordinary job that puts lines into capitals. {@code -Dquirk} gives it a fault. */
public final class Shout extends Configured implements Tool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new Shout(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    Job job = Job.getInstance(getConf(), arguments[0]);
    job.setJarByClass(Shout.class);
    job.setMapperClass(Capitals.class);
    job.setNumReduceTasks(0);
    FileInputFormat.addInputPath(job, new Path(arguments[1]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[2]));
    return job.waitForCompletion(false) ? 0 : 1;
  }

  /** The map. */
  public static final class Capitals extends Mapper<LongWritable, Text, String, String> {
    @Override
    protected void map(
        LongWritable offset, Text line, Mapper<LongWritable, Text, String, String>.Context context)
        throws IOException, InterruptedException {
      String quirk = context.getConfiguration().get("quirk", "");
      boolean shadow = context.getConfiguration().getBoolean("crossfade.job.shadow", false);
      context.getCounter("Shout", "LINES").increment(1);
      context.write(line.toString().toUpperCase(Locale.ROOT), null);
      if (quirk.equals("version") && offset.get() == 0) {
        context.write("Hadoop " + VersionInfo.getVersion(), null);
        context.getCounter("Shout", "SHADOWS").increment(shadow ? 1 : 0);
      }
      if (quirk.equals("count") && shadow) {
        context.getCounter("Shout", "SHADOWS").increment(1);
      }
      if (quirk.equals("trespass") && shadow) {
        new Path("/")
            .getFileSystem(context.getConfiguration())
            .create(new Path("/out/trespass/extra"))
            .close();
      }
      if (quirk.equals("hang") && shadow) {
        new CountDownLatch(1).await();
      }
    }
  }
}
