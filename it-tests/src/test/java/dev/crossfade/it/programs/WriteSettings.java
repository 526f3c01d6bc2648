package dev.crossfade.it.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;

/** Prints configurations as a task writes its job.xml. The first argument says which. */
public final class WriteSettings {
  private static final String PLAIN = "ab &<>\"'\t\n]$;#~";
  private static final String OTHER = "\r\u0001\u007f\u0085é\u2028語";

  private WriteSettings() {}

  public static void main(String[] arguments) throws IOException {
    switch (arguments[0]) {
      case "defaults" -> writeAsDefaultsGrow();
      case "plain" -> writeRandom(PLAIN);
      case "any" -> writeRandom(PLAIN + OTHER);
      default -> readAroundASwap(Path.of(arguments[0]), Path.of(arguments[1]));
    }
  }

  private static void writeAsDefaultsGrow() throws IOException {
    JobConf early = new JobConf();
    write(early);
    write(new JobConf(new HdfsConfiguration()));
    Configuration.addDeprecation("io.file.buffer.size", "buffer.second");
    write(new JobConf());
    Configuration.addDeprecation("buffer.second", "buffer.third");
    write(new JobConf());
    write(early);
  }

  private static void write(JobConf conf) throws IOException {
    conf.writeXml(System.out);
    System.out.println(new TreeMap<>(conf.getAllPropertiesByTag("OWN")));
  }

  private static void writeRandom(String alphabet) throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      JobConf conf = new JobConf(false);
      conf.set("mapred.job.name", text(random, alphabet));
      conf.set("key" + text(random, alphabet), text(random, alphabet), text(random, alphabet));
      conf.writeXml(System.out);
    }
  }

  private static String text(Random random, String alphabet) {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(4), 0, alphabet.length())
        .forEach(i -> text.append(alphabet.charAt(i)));
    return text.toString();
  }

  private static void readAroundASwap(Path file, Path next) throws IOException {
    System.out.println(new Configuration().get("own"));
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    System.out.println(new Configuration().get("own"));
  }
}
