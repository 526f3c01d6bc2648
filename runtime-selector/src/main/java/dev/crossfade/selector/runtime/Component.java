package dev.crossfade.selector.runtime;

/**
 * The four parts of Hadoop, each with a home of its own, in the order of {@code hadoop classpath}.
 */
public enum Component {
  COMMON("HADOOP_COMMON_HOME", "common", "hadoop-common"),
  HDFS("HADOOP_HDFS_HOME", "hdfs", "hadoop-hdfs"),
  YARN("HADOOP_YARN_HOME", "yarn", "hadoop-yarn-api"),
  MAPREDUCE("HADOOP_MAPRED_HOME", "mapreduce", "hadoop-mapreduce-client-core");

  private final String homeVariable;
  private final String folderName;
  private final String landmark;

  Component(String homeVariable, String folderName, String landmark) {
    this.homeVariable = homeVariable;
    this.folderName = folderName;
    this.landmark = landmark;
  }

  public String homeVariable() {
    return homeVariable;
  }

  /** Where the Apache layout keeps this component's jars, below its home. */
  public String apacheJarFolder() {
    return "share/hadoop/" + folderName;
  }

  /** The name of this component's home in a vendor's split layout. */
  String splitFolder() {
    return this == COMMON ? "hadoop" : "hadoop-" + folderName;
  }

  /** The artifact whose jar shows that the component is installed. */
  String landmark() {
    return landmark;
  }
}
