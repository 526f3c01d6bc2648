package engines;

import java.util.Arrays;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** Counts words, for Spark 2 and 3. The arguments are the input, the output and a filter to pipe through. */
public class SparkWords {
  public static void main(String[] arguments) {
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("words"))) {
      spark
          .textFile(arguments[0], 1)
          .pipe(arguments[2])
          .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
          .mapToPair(word -> new Tuple2<>(word, 1))
          .reduceByKey(Integer::sum, 2)
          .map(count -> count._1() + "\t" + count._2())
          .saveAsTextFile(arguments[1]);
    }
  }
}
