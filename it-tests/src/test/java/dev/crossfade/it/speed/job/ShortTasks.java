package dev.crossfade.it.speed.job;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.server.nodemanager.Context;

/** A job with one task for each one-line file. Each tells how it started, and what it finds. */
public final class ShortTasks extends Configured implements Tool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new ShortTasks(), arguments));
  }

  @Override
  public int run(String[] directories) throws Exception {
    Job job = Job.getInstance(getConf());
    job.setJarByClass(ShortTasks.class);
    job.setMapperClass(ReportingMapper.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPaths(job, directories[0]);
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(directories[1]));
    return job.waitForCompletion(false) ? 0 : 1;
  }

  /** Writes facts by name. */
  public static final class ReportingMapper extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context task)
        throws IOException, InterruptedException {
      long now = System.currentTimeMillis();
      // The executor writes this file just before it runs the script.
      long launch = new File(System.getenv("HADOOP_TOKEN_FILE_LOCATION")).lastModified();
      Map<String, Object> facts = new TreeMap<>();
      facts.put("millis", now - launch);
      facts.put("kib", ownFile("status").split("VmRSS:\\s*")[1].split(" ")[0]);
      facts.put(
          "archive",
          ownFile("maps").contains("/_classes-")
              && System.getProperty("java.vm.info").contains("sharing"));
      facts.put("found", resolve(task.getConfiguration().getStringCollection("resolve")));
      for (Map.Entry<String, Object> fact : facts.entrySet()) {
        task.write(new Text(fact.getKey()), new Text(fact.getValue().toString()));
      }
    }

    private static String ownFile(String name) throws IOException {
      return Files.readString(Path.of("/proc/self", name));
    }

    /** Every copy of each, in order. One is written only now, as Oozie's launcher does. */
    private static String resolve(Collection<String> names) throws IOException {
      if (names.contains("core-default.xml")) {
        Files.writeString(Path.of("core-default.xml"), "<configuration/>");
      }
      List<URL> found = new ArrayList<>();
      for (String name : names) {
        found.addAll(Collections.list(ClassLoader.getSystemResources(name)));
      }
      return found
          .toString()
          .replaceAll("/application_\\w+/(container_\\w+|filecache/\\d+)", "/JOB");
    }
  }
}
