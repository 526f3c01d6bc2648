package dev.crossfade.cli.image;

import static dev.crossfade.cluster.message.UsageException.require;

import dev.crossfade.cli.options.ClusterOptions;
import dev.crossfade.cli.print.Json;
import dev.crossfade.cli.print.PrintingCommand;
import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.home.HadoopChoice;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.roll.image.ImageCheck;
import dev.crossfade.roll.image.ImageCheckResult;
import dev.crossfade.roll.image.Load;
import dev.crossfade.roll.image.LoaderJvm;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.Jdk;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code crossfade check-image}. */
@Command(
    name = "check-image",
    sortOptions = false,
    description = {
      "Checks on a copy of a NameNode's fsimage and edits that another Hadoop can load them, save"
          + " them and load the result, with the same namespace each time.",
      "It exits with 0 if every check passes, and otherwise with 1."
    })
public final class CheckImageCommand extends PrintingCommand {
  @Option(
      names = "--from",
      required = true,
      paramLabel = "HADOOP",
      description = "The Hadoop that the NameNode runs now, as a home or a version to download.")
  private String from = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "HADOOP",
      description = "The Hadoop that the NameNode is to start on.")
  private String to = "";

  @Option(
      names = "--namenode",
      paramLabel = "NAME",
      description =
          "Checks only the NameNode with this id, host or RPC address. By default all that do not"
              + " run the target yet are checked.")
  private List<String> nameNodes = new ArrayList<>();

  @Option(
      names = "--storage",
      paramLabel = "DIR",
      description =
          "Reads this storage directory, and contacts no daemon. Repeat it if the edits are in"
              + " another directory.")
  private List<Path> storage = new ArrayList<>();

  @Mixin private ClusterOptions cluster;

  @Option(
      names = "--to-conf",
      paramLabel = "DIR",
      description = "The configuration directory of the target Hadoop, if it has its own.")
  private @Nullable Path toConf;

  @Option(
      names = "--from-java-home",
      paramLabel = "DIR",
      description =
          "The Java that runs the Hadoop of --from. The default is the Java of this command.")
  private @Nullable Path fromJava;

  @Option(
      names = "--to-java-home",
      paramLabel = "DIR",
      description =
          "The Java that runs the Hadoop of --to. The default is the Java of this command.")
  private @Nullable Path toJava;

  @Option(
      names = "--agent-on-hadoop2",
      description = "Loads the agent into Hadoop 2 as well. By default only Hadoop 3 gets it.")
  private boolean agentOnHadoop2;

  @Option(
      names = "--agent-options",
      paramLabel = "TEXT",
      description = "The options that the NameNode passes to the agent, such as accept=3.6.")
  private String agentOptions = "";

  @Option(
      names = "--heap",
      paramLabel = "SIZE",
      converter = Size.class,
      description =
          "The heap of each JVM that loads the image, such as 64g. By default it is estimated from"
              + " the size of the image.")
  private long heap;

  @Option(
      names = "--work-dir",
      paramLabel = "DIR",
      description = "The directory in which to make the copy. The default is ${DEFAULT-VALUE}.")
  private Path workDir = Paths.get(System.getProperty("java.io.tmpdir"));

  @Option(
      names = "--reserve",
      paramLabel = "SIZE",
      converter = Size.class,
      description = "The space that must stay free on that directory's disk. The default is 512m.")
  private long reserve = ImageCheck.DEFAULT_RESERVED_BYTES;

  @Option(names = "--keep", description = "Keeps the copy and the logs. The copy holds secrets.")
  private boolean keep;

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    require(storage.isEmpty() || nameNodes.isEmpty(), "Give --storage or --namenode, not both");
    HadoopChoice source = HadoopChoice.of("--from", from);
    HadoopChoice target = HadoopChoice.of("--to", to);
    ClientSettings client = cluster.settings();
    Configuration conf =
        storage.isEmpty() || client.isGiven() ? client.connect() : new Configuration(false);
    LoaderJvm targetJvm = jvmOf(target, toJava, toConf);
    ImageCheck check =
        new ImageCheck(
                jvmOf(source, fromJava, null),
                targetJvm,
                agent(),
                client.overrides(),
                err()::println)
            .workIn(workDir, reserve, keep)
            .heap(heap);
    List<ImageCheckResult> results =
        storage.isEmpty()
            ? check.ofNameNodes(conf, nameNodes)
            : Collections.singletonList(check.ofStorage(storage, conf));
    print(results);
    return results.stream().allMatch(ImageCheckResult::passed) ? 0 : 1;
  }

  private LoaderJvm jvmOf(HadoopChoice choice, @Nullable Path javaHome, @Nullable Path confDir)
      throws IOException {
    HadoopHome home = choice.home(err()::println);
    return new LoaderJvm(
        home,
        javaHome == null ? Paths.get(System.getProperty("java.home")) : Jdk.at(javaHome).home(),
        agentOnHadoop2 || home.version().line() > 2 ? agent() : null,
        confDir == null ? null : ConfDirectory.at(confDir).forClients());
  }

  private String agent() {
    return OwnJars.agentBeside(OwnJars.plugin())
        + (agentOptions.isEmpty() ? "" : "=" + agentOptions);
  }

  /** What has not passed comes last, as the roll quotes the last line. */
  private void print(List<ImageCheckResult> results) throws IOException {
    if (json) {
      Json.print(results, out());
      return;
    }
    List<ImageCheckResult> ordered = new ArrayList<>(results);
    ordered.sort(Comparator.comparing(result -> !result.passed()));
    for (ImageCheckResult result : ordered) {
      for (Load load : result.loads) {
        if (!load.hasFailed()) {
          out()
              .printf("%s lists %d entries, digest %.16s%n", load.title, load.entries, load.digest);
        }
      }
      result.differences.forEach(difference -> out().println("  " + difference));
      out().println(result.summary());
    }
  }

  /** Reads a size as Hadoop does. */
  static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      if (!text.matches("(?i)[1-9]\\d{0,5}[mgt]")) {
        throw new TypeConversionException("give a size such as 512m or 64g");
      }
      return TraditionalBinaryPrefix.string2long(text);
    }
  }
}
