package dev.crossfade.sandbox.jobs;

import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * A word count whose maps run two at a time. On two nodes with room for one task each, every pair
 * therefore uses both nodes. The client submits the job and exits.
 */
public final class PairedWordCount extends Configured implements Tool {
  /** Makes it a job like any other: its maps wait for no partner, and may be retried. */
  public static final String ORDINARY = "rehearsal.ordinary";

  private static final long POLL_MILLIS = 100;

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new PairedWordCount(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    getConf().set(JobDirectory.KEY, arguments[0]);
    // A retry on the other node would hide the very fault that a rehearsal looks for.
    if (!getConf().getBoolean(ORDINARY, false)) {
      getConf().setInt("mapreduce.map.maxattempts", 1);
      getConf().setInt("mapreduce.reduce.maxattempts", 1);
    }
    JobDirectory directory = JobDirectory.ofJob(getConf());
    Job job = Job.getInstance(getConf(), "word count");
    job.setJarByClass(PairedWordCount.class);
    job.setMapperClass(Words.class);
    job.setReducerClass(Sums.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    job.setOutputFormatClass(Output.class);
    FileInputFormat.addInputPath(job, directory.input());
    Output.setOutputPath(job, directory.output());
    job.submit();
    return 0;
  }

  /** Waits for its partner and for the hold to be lifted, then emits each word. */
  public static final class Words extends Mapper<LongWritable, Text, Text, LongWritable> {
    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      JobDirectory directory = JobDirectory.ofJob(context.getConfiguration());
      long endOfPair =
          context.getConfiguration().getBoolean(ORDINARY, false)
              ? 0
              : directory.mapsStarted() / 2 * 2 + 2;
      directory.recordVersion("map");
      while (directory.mapsStarted() < endOfPair || directory.files().exists(directory.hold())) {
        context.progress();
        Thread.sleep(POLL_MILLIS);
      }
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      for (StringTokenizer words = new StringTokenizer(line.toString()); words.hasMoreTokens(); ) {
        context.write(new Text(words.nextToken()), new LongWritable(1));
      }
    }
  }

  /** Adds up each word. */
  public static final class Sums extends LongSumReducer<Text> {
    @Override
    protected void setup(Reducer<Text, LongWritable, Text, LongWritable>.Context context)
        throws IOException {
      JobDirectory.ofJob(context.getConfiguration()).recordVersion("reduce");
    }
  }

  /** Its committer is the one piece of a job that runs in the ApplicationMaster. */
  public static final class Output extends TextOutputFormat<Text, Writable> {
    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task)
        throws IOException {
      return new FileOutputCommitter(getOutputPath(task), task) {
        @Override
        public void setupJob(JobContext job) throws IOException {
          JobDirectory.ofJob(job.getConfiguration()).recordVersion("master");
          super.setupJob(job);
        }
      };
    }
  }
}
