package dev.crossfade.it.speed.job;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.server.nodemanager.Context;

/** A job whose map makes, sorts and combines words. It tells how long that took. */
public final class BusyTask extends Configured implements Tool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new BusyTask(), arguments));
  }

  @Override
  public int run(String[] directories) throws Exception {
    getConf().set("facts", directories[1] + "/part-0");
    getConf().setInt("mapreduce.task.io.sort.mb", 4);
    Job job = Job.getInstance(getConf());
    job.setJarByClass(BusyTask.class);
    job.setMapperClass(Words.class);
    job.setCombinerClass(IntSumReducer.class);
    job.setNumReduceTasks(1);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    job.setOutputFormatClass(NullOutputFormat.class);
    FileInputFormat.addInputPaths(job, directories[0]);
    return job.waitForCompletion(false) ? 0 : 1;
  }

  /** Ignores its input. */
  public static final class Words extends Mapper<LongWritable, Text, Text, IntWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context task)
        throws IOException, InterruptedException {
      long start = System.currentTimeMillis();
      Random random = new Random(1);
      for (int left = task.getConfiguration().getInt("words", 0); left > 0; left--) {
        task.write(new Text("word" + random.nextInt(5_000)), new IntWritable(1));
      }
      String fact = "millis\t" + (System.currentTimeMillis() - start);
      Path facts = new Path(task.getConfiguration().get("facts"));
      try (OutputStream out = facts.getFileSystem(task.getConfiguration()).create(facts)) {
        out.write(fact.getBytes(StandardCharsets.UTF_8));
      }
    }
  }
}
