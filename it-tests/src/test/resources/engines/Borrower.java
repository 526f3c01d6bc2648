package engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamWriter;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.io.serializer.avro.AvroReflectSerializable;
import org.apache.hadoop.io.serializer.avro.AvroReflectSerialization;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.ClassUtil;
import org.apache.hadoop.util.GenericOptionsParser;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Uses libraries of Hadoop 2's class path, and ships none. Without arguments it prints what it gets
 * from each. With two directories it runs a job whose task writes the same.
 */
public class Borrower extends Configured implements Tool {
  /** Each is a class of its own, so that one which does not link leaves the others alone. */
  enum Use {
    LANG {
      Object run() {
        return org.apache.commons.lang.StringUtils.leftPad("7", 3, '0');
      }
    },
    HTTP_CLIENT {
      Object run() throws IOException {
        return org.apache.commons.httpclient.util.URIUtil.encodePath("/a b");
      }
    },
    CONFIGURATION {
      Object run() {
        org.apache.commons.configuration.BaseConfiguration settings =
            new org.apache.commons.configuration.BaseConfiguration();
        settings.addProperty("list", "a,b");
        return settings.getList("list");
      }
    },
    PROTOBUF {
      Object run() {
        return com.google.protobuf.ByteString.copyFromUtf8("four").size();
      }
    },
    GUAVA {
      Object run() {
        com.google.common.base.Stopwatch watch = new com.google.common.base.Stopwatch().start();
        return com.google.common.base.Objects.toStringHelper("Row")
            .add("timed", watch.elapsedMillis() >= 0);
      }
    },
    GUAVA_JAR {
      Object run() {
        return com.google.common.base.Joiner.class
            .getResource("Joiner.class")
            .getPath()
            .replaceAll(".*/([^/]+)!.*", "$1");
      }
    },
    CODEC {
      Object run() {
        return org.apache.commons.codec.binary.Base64.encodeBase64String(new byte[3]);
      }
    },
    AVRO {
      Object run() {
        org.codehaus.jackson.JsonNode seven = org.codehaus.jackson.node.IntNode.valueOf(7);
        return new Schema.Field("f", Schema.create(Schema.Type.INT), "", seven).defaultValue();
      }
    },
    AVRO_THROUGH_HADOOP {
      Object run() throws IOException {
        SerializationFactory hadoop = new SerializationFactory(new Configuration());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Row row = new Row();
        row.name = "seven";
        Serializer<Row> out = hadoop.getSerializer(Row.class);
        out.open(bytes);
        out.serialize(row);
        out.close();
        Deserializer<Row> in = hadoop.getDeserializer(Row.class);
        in.open(new ByteArrayInputStream(bytes.toByteArray()));
        Schema schema = new AvroReflectSerialization().getSchema(row);
        return schema.getName() + " " + in.deserialize(null).name;
      }
    },
    CLI_THROUGH_HADOOP {
      Object run() throws IOException {
        org.apache.commons.cli.Options options = new org.apache.commons.cli.Options();
        options.addOption("x", true, "");
        return new GenericOptionsParser(new Configuration(), options, new String[] {"-x", "7"})
            .getCommandLine()
            .getOptionValue("x");
      }
    },
    STAX {
      Object run() throws Exception {
        StringWriter text = new StringWriter();
        XMLStreamWriter xml = XMLOutputFactory.newInstance().createXMLStreamWriter(text);
        xml.writeStartElement("row");
        xml.writeStartElement("note");
        xml.writeEndElement();
        xml.writeCharacters("a>b");
        xml.writeEndDocument();
        xml.close();
        return text;
      }
    },
    DOM {
      Object run() {
        return DocumentBuilderFactory.newInstance().getClass().getName();
      }
    },
    DROPPED_DEFAULTS {
      Object run() {
        Configuration defaults = new Configuration(false);
        defaults.addResource("core-default.xml");
        defaults.addResource("mapred-default.xml");
        return defaults.getRaw("fs.s3.buffer.dir") + " " + defaults.get("mapreduce.jobtracker.address");
      }
    },
    HADOOP_XML {
      Object run() throws IOException {
        Configuration written = new Configuration(false);
        written.set("key", "a<b");
        ByteArrayOutputStream xml = new ByteArrayOutputStream();
        written.writeXml(xml);
        Configuration read = new Configuration(false);
        read.addResource(new ByteArrayInputStream(xml.toByteArray()));
        return read.get("key");
      }
    };

    abstract Object run() throws Exception;
  }

  /** A record of the job's, for Hadoop's own Avro serialization. */
  public static class Row implements AvroReflectSerializable {
    String name;
  }

  /** Writes the uses, and those of a child JVM or of a job that it submits, if it is told to. */
  public static class Task extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    public void run(Context task) throws IOException, InterruptedException {
      List<String> lines = uses();
      lines.add("client=" + System.getenv("CROSSFADE_CLIENT"));
      lines.add("Hadoop's jar is found=" + new File(ClassUtil.findContainingJar(Job.class)).isFile());
      if (task.getConfiguration().getBoolean("child.jvm", false)) {
        Process child =
            new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "engines.Borrower")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        lines.add("child JVM agrees=" + textOf(child.getInputStream()).equals(text(uses())));
      }
      if (task.getConfiguration().getBoolean("child.script", false)) {
        lines.add("hadoop script agrees=" + hadoop("engines.Borrower").equals(text(uses())));
        lines.add("du=" + hadoop("fs -du /in").trim());
      }
      // A job that this task submitted would begin with these defaults.
      lines.add("child job's client=" + ownDefaults().get("crossfade.job.client"));
      for (String line : lines) {
        task.write(new Text(line), NullWritable.get());
      }
    }

    private static String hadoop(String arguments) throws IOException {
      String command = "HADOOP_CLASSPATH=job.jar/job.jar hadoop " + arguments;
      return textOf(
          new ProcessBuilder("bash", "-c", command)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start()
              .getInputStream());
    }

    private static Configuration ownDefaults() {
      Configuration defaults = new Configuration(false);
      defaults.addResource("mapred-default.xml");
      return defaults;
    }
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 0) {
      System.out.print(text(uses()));
    } else {
      System.exit(ToolRunner.run(new Borrower(), arguments));
    }
  }

  @Override
  public int run(String[] directories) throws Exception {
    Job job = Job.getInstance(getConf());
    job.setJarByClass(Borrower.class);
    job.setMapperClass(Task.class);
    job.setNumReduceTasks(getConf().getBoolean("shuffle", false) ? 1 : 0);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
    FileInputFormat.addInputPath(job, new Path(directories[0]));
    FileOutputFormat.setOutputPath(job, new Path(directories[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  static List<String> uses() {
    List<String> lines = new ArrayList<>();
    for (Use use : Use.values()) {
      String result;
      try {
        result = String.valueOf(use.run()).replace("\r\n", "<CRLF>");
      } catch (Exception | LinkageError e) {
        result = e.getClass().getSimpleName();
      }
      lines.add(use.name().toLowerCase(Locale.ROOT) + "=" + result);
    }
    return lines;
  }

  static String text(List<String> lines) {
    return String.join("\n", lines) + "\n";
  }

  static String textOf(InputStream in) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IOUtils.copyBytes(in, bytes, 4096);
    return new String(bytes.toByteArray(), UTF_8);
  }
}
