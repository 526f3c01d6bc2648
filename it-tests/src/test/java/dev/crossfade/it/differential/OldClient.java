package dev.crossfade.it.differential;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Runs every probe, and writes the transcript to the file that its argument names. It runs on
 * Hadoop 2.7.3's class path, so it and what it calls must link there, and use no test library.
 */
public final class OldClient {
  private OldClient() {}

  public static void main(String[] arguments) throws Exception {
    // Each of these classes adds its own site file.
    Configuration conf = new JobConf(new YarnConfiguration(new HdfsConfiguration()));
    Files.writeString(Path.of("words.txt"), "to be or not\nto be\n");
    Map<String, String> variables = new HashMap<>();
    variables.put("local", Path.of("").toAbsolutePath().toString());
    variables.put("web", "webhdfs://" + conf.get("dfs.namenode.http-address"));
    Transcript transcript = new Transcript();
    Script script = new Script(transcript, conf, variables);

    // The job starts while the commands run. The calls watch the edit log, so it must be still.
    try (JobProbes job = new JobProbes(transcript, conf, variables)) {
      job.submit();
      script.run("hdfs.txt", "");
      job.whileRunning(script);
      new FileSystemProbes(transcript, conf).run(variables.get("web"));
      job.afterwards(script);
    }
    transcript.write(Path.of(arguments[0]));
  }
}
