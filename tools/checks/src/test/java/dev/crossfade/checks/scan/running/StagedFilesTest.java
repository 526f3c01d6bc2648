package dev.crossfade.checks.scan.running;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.checks.scan.ClassOrder;
import dev.crossfade.checks.scan.Job;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagedFilesTest {
  @TempDir Path directory;
  private final Job job = new Job("job", ClassOrder.HADOOP_FIRST, false);

  private static org.apache.hadoop.fs.Path path(Object text) {
    return new org.apache.hadoop.fs.Path(text.toString());
  }

  @Test
  void aJarIsCopiedOnceAndOnlyWhileItIsNeeded() throws IOException {
    Path jar = Files.writeString(directory.resolve("my job.jar"), "content");

    try (StagedFiles files = new StagedFiles(new Configuration(false))) {
      files.addJar(path(jar), job);
      files.addJar(path(jar), job);
      files.addJar(path(directory.resolve("absent.jar")), job);
      files.addJar(path(directory), job);

      assertThat(job.jars).hasSize(2).containsOnly(job.jars.get(0));
      assertThat(job.jars.get(0)).hasFileName("my_job.jar").hasContent("content");
    }
    assertThat(job.jars.get(0).getParent()).doesNotExist();
    assertThat(job.missing)
        .satisfiesExactly(
            reason -> assertThat(reason).endsWith("absent.jar is gone"),
            reason -> assertThat(reason).contains("is not a file"));
  }

  @Test
  void aJarOutsideTheClusterIsNotFetched() throws IOException {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (ServerSocketChannel own = ServerSocketChannel.open().bind(anyPort);
        ServerSocketChannel other = ServerSocketChannel.open().bind(anyPort)) {
      Configuration conf = new Configuration(false);
      conf.set("fs.defaultFS", "hdfs://127.0.0.1:" + own.socket().getLocalPort());
      String elsewhere = "://127.0.0.1:" + other.socket().getLocalPort() + "/a.jar";

      try (StagedFiles files = new StagedFiles(conf)) {
        files.addJar(path("hdfs" + elsewhere), job);
        files.addJar(path("webhdfs" + elsewhere), job);
        files.addJar(path(Files.createFile(directory.resolve("local.jar")).toUri()), job);
      }

      assertThat(job.jars).isEmpty();
      assertThat(job.missing).hasSize(3).allMatch(why -> why.contains("not on this cluster's"));
      other.configureBlocking(false);
      assertThat(other.accept()).isNull();
    }
  }
}
