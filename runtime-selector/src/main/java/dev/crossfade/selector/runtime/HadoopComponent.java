package dev.crossfade.selector.runtime;

/**
 * The four parts of Hadoop, each with a home of its own, in the order of {@code hadoop classpath}.
 */
public enum HadoopComponent {
  COMMON("HADOOP_COMMON_HOME", "common", "hadoop-common"),
  HDFS("HADOOP_HDFS_HOME", "hdfs", "hadoop-hdfs"),
  YARN("HADOOP_YARN_HOME", "yarn", "hadoop-yarn-api"),
  MAPREDUCE("HADOOP_MAPRED_HOME", "mapreduce", "hadoop-mapreduce-client-core");

  private final String homeVariable;
  private final String directoryName;
  private final String markerArtifact;

  HadoopComponent(String homeVariable, String directoryName, String markerArtifact) {
    this.homeVariable = homeVariable;
    this.directoryName = directoryName;
    this.markerArtifact = markerArtifact;
  }

  public String homeVariable() {
    return homeVariable;
  }

  /** Where the Apache layout keeps this component's jars, below its home. */
  public String apacheJarDirectory() {
    return "share/hadoop/" + directoryName;
  }

  /** The name of this component's home in a vendor's split layout. */
  String splitDirectory() {
    return this == COMMON ? "hadoop" : "hadoop-" + directoryName;
  }

  /** The artifact whose jar shows that the component is installed. */
  String markerArtifact() {
    return markerArtifact;
  }
}
