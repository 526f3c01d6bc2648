package engines;

import java.io.File;
import java.util.Collections;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.apache.tez.client.TezClient;
import org.apache.tez.common.TezUtils;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.Edge;
import org.apache.tez.dag.api.ProcessorDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.dag.api.client.DAGStatus;
import org.apache.tez.mapreduce.input.MRInput;
import org.apache.tez.mapreduce.output.MROutput;
import org.apache.tez.mapreduce.processor.SimpleMRProcessor;
import org.apache.tez.runtime.api.ProcessorContext;
import org.apache.tez.runtime.library.api.KeyValueReader;
import org.apache.tez.runtime.library.api.KeyValueWriter;
import org.apache.tez.runtime.library.api.KeyValuesReader;
import org.apache.tez.runtime.library.conf.OrderedPartitionedKVEdgeConfig;
import org.apache.tez.runtime.library.partitioner.HashPartitioner;

/**
 * A word count as a DAG with a shuffle. The arguments are the input, the output, a program that each
 * first task runs, and the address of this jar.
 */
public class TezWords extends Configured implements Tool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new TezWords(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    TezConfiguration conf = new TezConfiguration(getConf());
    conf.set("gate", arguments[2]);
    conf.setFloat("tez.shuffle-vertex-manager.min-src-fraction", 1);
    conf.setFloat("tez.shuffle-vertex-manager.max-src-fraction", 1);
    Vertex split =
        Vertex.create(
                "split",
                ProcessorDescriptor.create(Split.class.getName())
                    .setUserPayload(TezUtils.createUserPayloadFromConf(conf)))
            .addDataSource(
                "in",
                MRInput.createConfigBuilder(
                        new Configuration(conf), TextInputFormat.class, arguments[0])
                    .groupSplits(false)
                    .build());
    Vertex sum =
        Vertex.create("sum", ProcessorDescriptor.create(Sum.class.getName()), 2)
            .addDataSink(
                "out",
                MROutput.createConfigBuilder(
                        new Configuration(conf), TextOutputFormat.class, arguments[1])
                    .build());
    OrderedPartitionedKVEdgeConfig shuffle =
        OrderedPartitionedKVEdgeConfig.newBuilder(
                Text.class.getName(), IntWritable.class.getName(), HashPartitioner.class.getName())
            .setFromConfiguration(conf)
            .build();
    DAG dag =
        DAG.create("words")
            .addTaskLocalFiles(Collections.singletonMap("words.jar", jar(arguments[3])))
            .addVertex(split)
            .addVertex(sum)
            .addEdge(Edge.create(split, sum, shuffle.createDefaultEdgeProperty()));
    TezClient tez = TezClient.create("words", conf);
    tez.start();
    DAGStatus status = tez.submitDAG(dag).waitForCompletion();
    tez.stop();
    System.out.println(status);
    return status.getState() == DAGStatus.State.SUCCEEDED ? 0 : 1;
  }

  private LocalResource jar(String address) throws Exception {
    Path path = new Path(address);
    FileStatus file = path.getFileSystem(getConf()).getFileStatus(path);
    return LocalResource.newInstance(
        ConverterUtils.getYarnUrlFromPath(path),
        LocalResourceType.FILE,
        LocalResourceVisibility.APPLICATION,
        file.getLen(),
        file.getModificationTime());
  }

  public static class Split extends SimpleMRProcessor {
    public Split(ProcessorContext context) {
      super(context);
    }

    @Override
    public void run() throws Exception {
      String gate = TezUtils.createConfFromUserPayload(getContext().getUserPayload()).get("gate");
      new ProcessBuilder(gate).redirectInput(new File("/dev/null")).start().waitFor();
      KeyValueReader lines = (KeyValueReader) getInputs().get("in").getReader();
      KeyValueWriter words = (KeyValueWriter) getOutputs().get("sum").getWriter();
      while (lines.next()) {
        for (String word : lines.getCurrentValue().toString().split(" ")) {
          words.write(new Text(word), new IntWritable(1));
        }
      }
    }
  }

  public static class Sum extends SimpleMRProcessor {
    public Sum(ProcessorContext context) {
      super(context);
    }

    @Override
    public void run() throws Exception {
      KeyValuesReader words = (KeyValuesReader) getInputs().get("split").getReader();
      KeyValueWriter sums = (KeyValueWriter) getOutputs().get("out").getWriter();
      while (words.next()) {
        int sum = 0;
        for (Object count : words.getCurrentValues()) {
          sum += ((IntWritable) count).get();
        }
        sums.write(words.getCurrentKey(), new IntWritable(sum));
      }
    }
  }
}
