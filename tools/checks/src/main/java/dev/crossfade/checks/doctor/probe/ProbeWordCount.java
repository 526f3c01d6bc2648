package dev.crossfade.checks.doctor.probe;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * A word count of one map and one reduce, as an acceptance check. Its arguments are its directory
 * and a time limit in seconds. If the job fails, the last line of the output says why.
 */
public final class ProbeWordCount extends Configured implements Tool {
  private static final long POLL_MILLIS = 250;

  public static void main(String[] arguments) {
    int code = 1;
    try {
      code = ToolRunner.run(new ProbeWordCount(), arguments);
    } catch (Exception | LinkageError e) {
      e.printStackTrace(System.out);
      System.out.println(e.toString().split("\n", 2)[0]);
    }
    System.exit(code);
  }

  @Override
  public int run(String[] arguments) throws Exception {
    getConf().set(ProbeDirectory.KEY, arguments[0]);
    // A retry on another node would hide a fault.
    getConf().setInt("mapreduce.map.maxattempts", 1);
    getConf().setInt("mapreduce.reduce.maxattempts", 1);
    getConf().setInt("mapreduce.am.max-attempts", 1);
    getConf().set("mapreduce.framework.name", "yarn");
    getConf().setBoolean("mapreduce.job.ubertask.enable", false);
    getConf().setBoolean("mapreduce.output.fileoutputformat.compress", false);
    ProbeDirectory directory = ProbeDirectory.ofJob(getConf());
    Job job = Job.getInstance(getConf(), "crossfade probe");
    job.setJarByClass(ProbeWordCount.class);
    job.setMapperClass(Words.class);
    job.setReducerClass(Sums.class);
    job.setNumReduceTasks(1);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    job.setOutputFormatClass(Output.class);
    FileInputFormat.addInputPath(job, directory.input());
    Output.setOutputPath(job, directory.output());
    job.submit();
    long cluster = Long.parseLong(job.getJobID().getJtIdentifier());
    return await(
        ApplicationId.newInstance(cluster, job.getJobID().getId()), Long.parseLong(arguments[1]));
  }

  /** Asks YARN, as MapReduce's own client would need a history server. */
  private int await(ApplicationId id, long seconds)
      throws IOException, YarnException, InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(getConf());
      yarn.start();
      ApplicationReport report = yarn.getApplicationReport(id);
      while (report.getFinishTime() == 0 && System.nanoTime() - deadline < 0) {
        Thread.sleep(POLL_MILLIS);
        report = yarn.getApplicationReport(id);
      }
      String ending = "ended as " + report.getFinalApplicationStatus();
      if (report.getFinishTime() == 0) {
        yarn.killApplication(id);
        ending =
            "was killed, as it was still "
                + report.getYarnApplicationState()
                + " after "
                + seconds
                + " s";
      }
      System.out.println(
          id + " " + ending + ". " + report.getDiagnostics().replaceAll("\\s+", " "));
      return report.getFinalApplicationStatus() == FinalApplicationStatus.SUCCEEDED ? 0 : 1;
    }
  }

  /** Its committer is the only code of a job's that runs in the ApplicationMaster. */
  public static final class Output extends TextOutputFormat<Text, IntWritable> {
    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task)
        throws IOException {
      return new FileOutputCommitter(getOutputPath(task), task) {
        @Override
        public void setupJob(JobContext job) throws IOException {
          ProbeDirectory.ofJob(job.getConfiguration()).recordVersion();
          super.setupJob(job);
        }
      };
    }
  }

  /** Emits each word. */
  public static final class Words extends TokenCounterMapper {
    @Override
    protected void setup(Mapper<Object, Text, Text, IntWritable>.Context context)
        throws IOException {
      ProbeDirectory.ofJob(context.getConfiguration()).recordVersion();
    }
  }

  /** Adds up each word. */
  public static final class Sums extends IntSumReducer<Text> {
    @Override
    protected void setup(Reducer<Text, IntWritable, Text, IntWritable>.Context context)
        throws IOException {
      ProbeDirectory.ofJob(context.getConfiguration()).recordVersion();
    }
  }
}
