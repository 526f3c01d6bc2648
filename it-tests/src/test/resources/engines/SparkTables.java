package engines;

import org.apache.hadoop.util.VersionInfo;
import org.apache.spark.sql.SparkSession;

/** Runs its arguments as SQL with a Hive metastore. System properties configure Spark. */
public class SparkTables {
  public static void main(String[] commands) {
    try (SparkSession spark =
        SparkSession.builder().master("local[1]").enableHiveSupport().getOrCreate()) {
      for (String command : commands) {
        System.out.println(spark.sql(command).collectAsList() + " on " + VersionInfo.getVersion());
      }
    }
  }
}
