package dev.crossfade.it.programs;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.server.nodemanager.Context;

/** A job whose output tells what its containers saw. The client submits it and exits. */
public final class ReportingJob extends Configured implements Tool {
  /** The map throws, then dies of an error, then hangs, and succeeds at its fourth attempt. */
  public static final String FAILURES = "reporting.failures";

  public static final long MARK = 1L << 50;

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new ReportingJob(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    Job job = Job.getInstance(getConf(), "reporting");
    job.setJarByClass(ReportingJob.class);
    job.setMapperClass(ReportingMapper.class);
    job.setReducerClass(Narrator.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    job.setOutputFormatClass(Output.class);
    FileInputFormat.addInputPath(job, new Path(arguments[0], "in"));
    Output.setOutputPath(job, new Path(arguments[0], "out"));
    job.submit();
    return 0;
  }

  private static String testimony(String role) {
    String library;
    try {
      Object loaded =
          Class.forName("dev.crossfade.it.library.Library").getConstructor().newInstance();
      library = ((Supplier<?>) loaded).get().toString();
    } catch (ReflectiveOperationException e) {
      library = "no library";
    }
    String line = role + " on " + VersionInfo.getVersion() + ", " + library;
    System.out.println(line);
    return line;
  }

  /** The map. */
  public static final class ReportingMapper extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      if (context.getConfiguration().getBoolean(FAILURES, false)) {
        switch (context.getTaskAttemptID().getId()) {
          case 0 -> throw new IOException("a plain failure");
          case 1 -> throw new LinkageError("a fatal failure");
          case 2 -> {
            context.getCounter("reporting", "hanging").increment(1);
            context.progress();
            new CountDownLatch(1).await();
          }
          default -> {}
        }
      }
      context.getCounter("reporting", "lines").increment(1);
      // This counter has another number in each version.
      context.getCounter(JobCounter.MILLIS_REDUCES).increment(MARK);
      context.write(
          new Text(testimony("map")), new Text("heap " + (Runtime.getRuntime().maxMemory() >> 20)));
    }
  }

  /** The reduce. */
  public static final class Narrator extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      context.write(new Text(testimony("reduce")), new Text());
    }
  }

  /** Its committer runs in the ApplicationMaster. */
  public static final class Output extends TextOutputFormat<Text, Text> {
    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task)
        throws IOException {
      return new FileOutputCommitter(getOutputPath(task), task) {
        @Override
        public void setupJob(JobContext job) throws IOException {
          testimony("master");
          logPings();
          super.setupJob(job);
        }
      };
    }

    /** Log4j is not among the tests' own libraries. */
    private static void logPings() throws IOException {
      try {
        Class<?> logger = Class.forName("org.apache.log4j.Logger");
        Class<?> level = Class.forName("org.apache.log4j.Level");
        String listener = "org.apache.hadoop.mapred.TaskAttemptListenerImpl";
        logger
            .getMethod("setLevel", level)
            .invoke(
                logger.getMethod("getLogger", String.class).invoke(null, listener),
                level.getField("DEBUG").get(null));
      } catch (ReflectiveOperationException e) {
        throw new IOException(e);
      }
    }
  }
}
