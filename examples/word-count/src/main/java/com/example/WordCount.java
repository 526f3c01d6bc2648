package com.example;


import dev.crossfade.client.CurrentRuntime;
import dev.crossfade.client.RuntimeRequest;
import org.apache.hadoop.conf.Configured;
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

/** Counts words on the runtime that it is given, and shows in a counter where its mappers ran. */
public final class WordCount extends Configured implements Tool {
  private static final String RUNTIMES = "Runtimes";

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new WordCount(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    if (arguments.length != 3) {
      System.err.println("Usage: hadoop jar word-count.jar RUNTIME INPUT OUTPUT");
      return 2;
    }
    Job job = Job.getInstance(getConf(), "word count");
    RuntimeRequest.of(arguments[0]).setOnJob(job);

    job.setJarByClass(WordCount.class);
    job.setMapperClass(ReportingMapper.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    FileInputFormat.addInputPath(job, new Path(arguments[1]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[2]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  /** Counts itself under its runtime. */
  public static final class ReportingMapper extends TokenCounterMapper {
    @Override
    protected void setup(Context context) {
      String runtime = CurrentRuntime.name().orElse("no runtime");
      String hadoop = CurrentRuntime.hadoopVersion();
      context.getCounter(RUNTIMES, runtime + ", Hadoop " + hadoop).increment(1);
    }
  }
}
