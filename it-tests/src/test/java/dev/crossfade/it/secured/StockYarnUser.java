package dev.crossfade.it.secured;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.it.programs.ReportingJob;
import dev.crossfade.it.support.Kerberos;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Runs on any Hadoop from 2.7 on. */
public final class StockYarnUser implements YarnUser {
  private final Map<String, Submission> submissions = new HashMap<>();

  private record Submission(ApplicationId id, FileSystem hdfs, YarnClient yarn, Path directory) {}

  static YarnClient connect(Configuration conf) {
    YarnClient yarn = YarnClient.createYarnClient();
    yarn.init(conf);
    yarn.start();
    return yarn;
  }

  @Override
  public void prepareDirectories() throws IOException {
    FileSystem hdfs = Login.as(Kerberos.HDFS);
    String staging = "/tmp/hadoop-yarn/staging";
    for (String shared : List.of("/stories", staging, staging + "/history/done_intermediate")) {
      FileSystem.mkdirs(hdfs, new Path(shared), new FsPermission((short) 01777));
    }
    hdfs.mkdirs(new Path("/crossfade"));
    hdfs.setOwner(new Path("/crossfade"), "yarn", null);
  }

  @Override
  public String submit(String user, List<String> options) throws IOException {
    FileSystem hdfs = Login.as(user);
    String tag = UUID.randomUUID().toString();
    Path directory = new Path("/stories", tag);
    try (OutputStream out = hdfs.create(new Path(directory, "in"))) {
      out.write('\n');
    }
    List<String> arguments = new ArrayList<>(options);
    // A secured shuffle serves only files that the job's user owns, and no test user owns any.
    arguments.addAll(
        List.of("-Dmapreduce.job.reduces=0", "-Dmapreduce.job.tags=" + tag, directory.toString()));
    YarnClient yarn = connect(hdfs.getConf());
    try {
      ToolRunner.run(Login.conf(), new ReportingJob(), arguments.toArray(String[]::new));
      ApplicationId id =
          yarn.getApplications().stream()
              .filter(report -> report.getApplicationTags().contains(tag))
              .findAny()
              .orElseThrow()
              .getApplicationId();
      submissions.put(id.toString(), new Submission(id, hdfs, yarn, directory));
      return id.toString();
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  @Override
  public String outputOf(String application) throws IOException {
    Submission job = submissions.get(application);
    ApplicationReport report;
    try {
      report = job.yarn().getApplicationReport(job.id());
    } catch (YarnException e) {
      throw new IOException(e);
    }
    return switch (report.getFinalApplicationStatus().name()) {
      case "UNDEFINED" -> "";
      case "SUCCEEDED" -> {
        try (InputStream in = job.hdfs().open(new Path(job.directory(), "out/part-m-00000"))) {
          yield new String(in.readAllBytes(), UTF_8);
        }
      }
      default -> throw new IOException(application + " failed: " + report.getDiagnostics());
    };
  }

  @Override
  public List<String> pinnedApplications() throws IOException {
    return Stream.of(Login.as("carol").listStatus(new Path("/crossfade/pins")))
        .map(pin -> pin.getPath().getName())
        .filter(name -> name.startsWith("application_"))
        .toList();
  }
}
