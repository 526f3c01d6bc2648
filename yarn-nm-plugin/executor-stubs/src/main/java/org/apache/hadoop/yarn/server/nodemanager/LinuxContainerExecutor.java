package org.apache.hadoop.yarn.server.nodemanager;

/** Stands in for Hadoop's class of this name while the plugin compiles. */
public class LinuxContainerExecutor extends StubExecutor {}
