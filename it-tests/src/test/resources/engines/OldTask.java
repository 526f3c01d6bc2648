package engines;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.util.VersionInfo;

/** Built for Hadoop 2.7. A job whose one task writes what Hadoop's API and shell tell it. */
public class OldTask extends Configured implements Tool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new OldTask(), arguments));
  }

  @Override
  public int run(String[] paths) throws Exception {
    Job job = Job.getInstance(getConf());
    job.setJarByClass(OldTask.class);
    job.setMapperClass(Asker.class);
    job.setNumReduceTasks(0);
    FileInputFormat.addInputPath(job, new Path(paths[0]));
    FileOutputFormat.setOutputPath(job, new Path(paths[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  public static class Asker extends Mapper<Object, Text, String, Object> {
    @Override
    protected void map(Object offset, Text line, Context task) throws IOException, InterruptedException {
      Configuration conf = task.getConfiguration();
      task.write("Hadoop", VersionInfo.getVersion());
      task.write("input", line);
      try (HdfsDataInputStream in = (HdfsDataInputStream) FileSystem.get(conf).open(new Path("/in/a"))) {
        in.readFully(new byte[3]);
        task.write("bytes read", in.getReadStatistics().getTotalBytesRead());
      }
      task.write("du in the task", duInThisJvm(conf));
      task.write("du in a child", duInAChild());
    }

    static String duInThisJvm(Configuration conf) throws IOException {
      ByteArrayOutputStream said = new ByteArrayOutputStream();
      PrintStream out = System.out;
      System.setOut(new PrintStream(said, true));
      try {
        ToolRunner.run(conf, new FsShell(), new String[] {"-du", "/in"});
      } catch (Exception e) {
        throw new IOException(e);
      } finally {
        System.setOut(out);
      }
      return said.toString().trim();
    }

    static String duInAChild() throws IOException {
      String java = System.getenv("JAVA_HOME") + "/bin/java";
      Process shell = new ProcessBuilder(java, FsShell.class.getName(), "-du", "/in").start();
      ByteArrayOutputStream said = new ByteArrayOutputStream();
      IOUtils.copyBytes(shell.getInputStream(), said, 4096);
      return said.toString().trim();
    }
  }
}
