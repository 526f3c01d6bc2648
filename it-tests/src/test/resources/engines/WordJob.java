package engines;

import org.apache.hadoop.yarn.server.nodemanager.Context;

import com.google.common.base.Stopwatch;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * A word count that was built for Hadoop 2.7, and whose reducer needs what Hadoop 3 removed. The
 * arguments are the input, the output, and a program that each map runs first.
 */
public class WordJob extends Configured implements Tool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new WordJob(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    getConf().set("gate", arguments[2]);
    Job job = Job.getInstance(getConf(), "words");
    job.setJarByClass(WordJob.class);
    job.setMapperClass(Split.class);
    job.setReducerClass(Sum.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static class Split extends TokenCounterMapper {
    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      new ProcessBuilder(context.getConfiguration().get("gate"))
          .redirectInput(new File("/dev/null"))
          .start()
          .waitFor();
    }
  }

  public static class Sum extends IntSumReducer<Text> {
    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      if (context.getConfiguration().getBoolean("words.guava", false)) {
        // Hadoop 3's Guava has neither this constructor nor this method.
        System.out.println("old Guava says " + new Stopwatch().elapsedMillis());
      }
      FileSystem files = FileSystem.get(context.getConfiguration());
      Path work = FileOutputFormat.getWorkOutputPath(context);
      Path in = FileInputFormat.getInputPaths(context)[0];
      FileUtil.copyMerge(
          files, in, files, new Path(work, "part-merged"), false, context.getConfiguration(), null);
      try (FSDataOutputStream out = files.create(new Path(work, "part-synced"))) {
        out.writeBytes("synced\n");
        out.sync();
      }
    }
  }
}
