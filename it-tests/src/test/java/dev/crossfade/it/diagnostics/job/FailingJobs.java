package dev.crossfade.it.diagnostics.job;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * Runs jobs of one task that fail in a chosen way, and prints what {@code hadoop jar} does. Takes
 * the input, and for each job its settings with {@code |} between them.
 */
public final class FailingJobs {
  /** The fault of the task, and of the ApplicationMaster as it sets the job up. */
  public static final String TASK = "test.fault.task";

  public static final String SETUP = "test.fault.setup";

  /** The task first submits an application, which writes the name of its parent to this file. */
  public static final String CHILD = "test.child";

  public static final String STALE_PARENT = "application_1_0001";

  private FailingJobs() {}

  public static void main(String[] arguments) throws Exception {
    List<Callable<Boolean>> jobs = new ArrayList<>();
    for (String settings : List.of(arguments).subList(1, arguments.length)) {
      Job job = Job.getInstance();
      job.setJarByClass(FailingJobs.class);
      job.setMapperClass(Task.class);
      job.setNumReduceTasks(0);
      job.setOutputFormatClass(Output.class);
      FileInputFormat.addInputPath(job, new Path(arguments[0]));
      for (String setting : settings.split("\\|")) {
        job.getConfiguration().set(setting.split("=", 2)[0], setting.split("=", 2)[1]);
      }
      jobs.add(() -> job.waitForCompletion(true));
    }
    ExecutorService some = Executors.newFixedThreadPool(4);
    try {
      for (Future<Boolean> job : some.invokeAll(jobs)) {
        job.get();
      }
    } finally {
      some.shutdown();
    }
  }

  private static void provoke(String fault) throws IOException {
    switch (fault) {
      case "method" -> Library.Changed.oldName();
      case "class" -> new Library.Gone();
      case "version" -> new Library.TooNew();
      case "native" -> System.loadLibrary("gone");
      case "provider" -> ServiceLoader.load(Runnable.class).iterator().next();
      case "data" -> parse("a line of a log: java.lang.NoSuchMethodError: f");
      case "thread" -> inAnotherThread();
      case "exit" -> Runtime.getRuntime().halt(7);
      case "hang" -> hang();
      default -> {}
    }
  }

  private static void inAnotherThread() {
    new Thread(() -> Library.Changed.oldName()).start();
    hang();
  }

  private static void hang() {
    while (true) {
      LockSupport.park();
    }
  }

  private static void parse(String record) throws IOException {
    try {
      Integer.parseInt(record);
    } catch (NumberFormatException e) {
      throw new IOException("Bad record", e);
    }
  }

  /** Has the fault that {@link #TASK} names. */
  public static final class Task extends Mapper<Object, Object, Object, Object> {
    @Override
    protected void setup(Context context) throws IOException {
      Configuration conf = context.getConfiguration();
      if (conf.get(CHILD) != null) {
        submitChild(conf);
      }
      provoke(conf.get(TASK, ""));
    }

    private static void submitChild(Configuration conf) throws IOException {
      try (YarnClient client = YarnClient.createYarnClient()) {
        client.init(conf);
        client.start();
        ApplicationSubmissionContext child =
            client.createApplication().getApplicationSubmissionContext();
        child.setResource(Resource.newInstance(128, 1));
        child.setAMContainerSpec(
            ContainerLaunchContext.newInstance(
                Map.of(),
                Map.of("CROSSFADE_PARENT", STALE_PARENT, "FILE", conf.get(CHILD)),
                List.of("echo $CROSSFADE_PARENT >$FILE; sleep 600"),
                Map.of(),
                null,
                Map.of()));
        client.submitApplication(child);
      } catch (YarnException e) {
        throw new IOException(e);
      }
    }
  }

  /** Its committer has the fault that {@link #SETUP} names. */
  public static final class Output extends NullOutputFormat<Object, Object> {
    @Override
    public OutputCommitter getOutputCommitter(TaskAttemptContext task) {
      try {
        return new FileOutputCommitter(null, task) {
          @Override
          public void setupJob(JobContext job) throws IOException {
            provoke(job.getConfiguration().get(SETUP, ""));
          }
        };
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
